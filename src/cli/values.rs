//! The values that flags take, as they are typed. Other modules have their own types, free of clap.

use clap::ValueEnum;

use crate::analysis::findings::Severity;
use crate::report::Format;
use crate::review::ApprovalScope;
use crate::view::ThemeName;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatValue {
    Plain,
    Patch,
    Json,
    Markdown,
    Html,
    Sarif,
}

impl From<FormatValue> for Format {
    fn from(value: FormatValue) -> Self {
        match value {
            FormatValue::Plain => Format::Plain,
            FormatValue::Patch => Format::Patch,
            FormatValue::Json => Format::Json,
            FormatValue::Markdown => Format::Markdown,
            FormatValue::Html => Format::Html,
            FormatValue::Sarif => Format::Sarif,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SeverityValue {
    Low,
    Medium,
    High,
}

impl From<SeverityValue> for Severity {
    fn from(value: SeverityValue) -> Self {
        match value {
            SeverityValue::Low => Severity::Low,
            SeverityValue::Medium => Severity::Medium,
            SeverityValue::High => Severity::High,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ScopeValue {
    All,
    Attention,
}

impl From<ScopeValue> for ApprovalScope {
    fn from(value: ScopeValue) -> Self {
        match value {
            ScopeValue::All => ApprovalScope::All,
            ScopeValue::Attention => ApprovalScope::Attention,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ThemeValue {
    /// Dark or light, by the terminal's background
    Auto,
    Dark,
    Light,
    /// Blue and orange, by the terminal's background
    #[value(alias = "color-blind", alias = "colorblind")]
    ColourBlind,
    DarkColourBlind,
    LightColourBlind,
    /// The terminal's own 16 colours
    Ansi,
    /// No colour
    Mono,
}

impl From<ThemeValue> for ThemeName {
    fn from(value: ThemeValue) -> Self {
        match value {
            ThemeValue::Auto => ThemeName::Auto,
            ThemeValue::Dark => ThemeName::Dark,
            ThemeValue::Light => ThemeName::Light,
            ThemeValue::ColourBlind => ThemeName::ColourBlind,
            ThemeValue::DarkColourBlind => ThemeName::DarkColourBlind,
            ThemeValue::LightColourBlind => ThemeName::LightColourBlind,
            ThemeValue::Ansi => ThemeName::Ansi,
            ThemeValue::Mono => ThemeName::Mono,
        }
    }
}

/// As it is typed.
pub fn name_of(value: &impl ValueEnum) -> String {
    let name = value
        .to_possible_value()
        .map(|possible| possible.get_name().to_owned());
    name.unwrap_or_default()
}

pub fn reason(typed: &str) -> Result<String, &'static str> {
    if typed.trim().is_empty() {
        Err("say why it is approved")
    } else {
        Ok(typed.to_owned())
    }
}

/// `512M`, `4GiB` or `1.5 GB`, all in powers of 1,024.
pub fn size(typed: &str) -> Result<u64, &'static str> {
    const ADVICE: &str = "give a size such as 500M or 4G";
    let unit_start = typed.find(|character: char| character.is_ascii_alphabetic());
    let (number, unit) = typed.split_at(unit_start.unwrap_or(typed.len()));
    let power = match unit.to_ascii_lowercase().trim_end_matches(['b', 'i']) {
        "" => 0,
        "k" => 1,
        "m" => 2,
        "g" => 3,
        "t" => 4,
        _ => return Err(ADVICE),
    };
    let number: f64 = number.trim().parse().or(Err(ADVICE))?;
    let bytes = number * 1024_f64.powi(power);
    if bytes >= 1.0 {
        Ok(bytes as u64)
    } else {
        Err(ADVICE)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[test]
    fn a_theme_has_the_same_name_as_a_flag_and_in_the_configuration() {
        for theme in ThemeValue::value_variants() {
            let configured = ThemeName::deserialize(toml::Value::String(name_of(theme)));
            assert_eq!(configured.unwrap(), ThemeName::from(*theme));
        }
    }
}
