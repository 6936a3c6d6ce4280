//! Which tokens get a space between them. Two that touch never read as another.

use oxc_parser::Kind;

/// Reads the tokens in order.
#[derive(Default)]
pub struct Spacing {
    previous: Option<Kind>,
    /// Whether the previous token ended a value, so that an operator now has two operands.
    is_after_value: bool,
    is_after_prefix: bool,
    /// The `?` that still wait for their `:`, for each open bracket.
    questions: Vec<usize>,
}

impl Spacing {
    pub fn is_wanted_before(&mut self, kind: Kind) -> bool {
        let is_branch = self.takes_colon(kind);
        let is_wanted = match (self.previous, kind) {
            (None, _) => false,
            (Some(previous), Kind::Dot) => previous.is_number(),
            (Some(previous), _) if self.is_after_prefix => is_sign(previous) && is_sign(kind),
            (
                Some(
                    Kind::LParen
                    | Kind::LBrack
                    | Kind::LCurly
                    | Kind::Dot
                    | Kind::QuestionDot
                    | Kind::Dot3
                    | Kind::TemplateHead
                    | Kind::TemplateMiddle,
                ),
                _,
            )
            | (
                _,
                Kind::RParen
                | Kind::RBrack
                | Kind::RCurly
                | Kind::Comma
                | Kind::Semicolon
                | Kind::QuestionDot
                | Kind::TemplateMiddle
                | Kind::TemplateTail,
            ) => false,
            (Some(Kind::Plus2 | Kind::Minus2), Kind::Ident) => false,
            (_, Kind::Colon) => is_branch,
            (
                _,
                Kind::LParen
                | Kind::LBrack
                | Kind::Plus2
                | Kind::Minus2
                | Kind::TemplateHead
                | Kind::NoSubstitutionTemplate,
            ) => !self.is_after_value,
            _ => true,
        };
        self.advance(kind);
        is_wanted
    }

    /// Whether this is the `:` of a conditional.
    fn takes_colon(&mut self, kind: Kind) -> bool {
        match (kind, self.questions.last_mut()) {
            (Kind::LParen | Kind::LBrack | Kind::LCurly, _) => self.questions.push(0),
            (Kind::RParen | Kind::RBrack | Kind::RCurly, _) => drop(self.questions.pop()),
            (Kind::Question, Some(waiting)) => *waiting += 1,
            (Kind::Question, None) => self.questions.push(1),
            (Kind::Colon, Some(waiting @ 1..)) => {
                *waiting -= 1;
                return true;
            }
            _ => {}
        }
        false
    }

    fn advance(&mut self, kind: Kind) {
        let is_member = matches!(self.previous, Some(Kind::Dot | Kind::QuestionDot));
        self.is_after_prefix =
            matches!(kind, Kind::Bang | Kind::Tilde) || (is_sign(kind) && !self.is_after_value);
        self.is_after_value = match kind {
            Kind::RParen
            | Kind::RBrack
            | Kind::RCurly
            | Kind::This
            | Kind::Super
            | Kind::Import
            | Kind::Function
            | Kind::PrivateIdentifier
            | Kind::TemplateTail
            | Kind::NoSubstitutionTemplate => true,
            Kind::Plus2 | Kind::Minus2 => self.is_after_value,
            Kind::Of | Kind::Let | Kind::Await | Kind::Yield => is_member,
            _ => is_member || kind.is_literal() || kind.is_identifier(),
        };
        self.previous = Some(kind);
    }
}

fn is_sign(kind: Kind) -> bool {
    matches!(kind, Kind::Plus | Kind::Minus | Kind::Plus2 | Kind::Minus2)
}
