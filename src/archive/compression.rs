//! The compressors that wrap a tar or one zip entry.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use flate2::bufread::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::base::limits;

const GZIP_FIRST_BYTE: u8 = 0x1f;
/// A zstd frame that begins with one of these holds no data, and is skipped.
const SKIPPABLE_FIRST_BYTES: RangeInclusive<u8> = 0x50..=0x5f;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn recognise(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, 8, ..] => Some(Compression::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Compression::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Compression::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Some(Compression::Zstd)
            }
            _ => None,
        }
    }

    /// What a stream that ends in these bytes says it unpacks to, or 0.
    pub fn declared_length(self, end: &[u8]) -> u64 {
        let written = end.last_chunk().filter(|_| self == Compression::Gzip);
        written.map_or(0, |&length| u32::from_le_bytes(length).into())
    }

    /// Reads every concatenated stream, as the command-line tools do.
    pub fn decoder<'a>(self, packed: impl BufRead + 'a) -> Box<dyn Read + 'a> {
        match self {
            Compression::Gzip => Box::new(GzipMembers::new(packed, None)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
            Compression::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(
                packed,
                true,
                (limits::DECOMPRESSOR_BYTES / 1024) as u32,
            )),
            Compression::Zstd => Box::new(ZstdFrames {
                between: Some(packed),
                frame: None,
            }),
        }
    }
}

thread_local! {
    static SPARE_STATES: RefCell<Vec<Decompress>> = RefCell::default();
}

/// Raw deflate that reuses its state. A new one for each of 20,000 small entries left the heap
/// in pieces, ten times the size of what was in use.
pub struct Inflater<R> {
    packed: R,
    state: Option<Decompress>,
}

impl<R> Inflater<R> {
    pub fn new(packed: R) -> Self {
        let spare = SPARE_STATES.with_borrow_mut(Vec::pop);
        Inflater {
            packed,
            state: Some(spare.unwrap_or_else(|| Decompress::new(false))),
        }
    }

    fn finish(&mut self) {
        if let Some(mut state) = self.state.take() {
            state.reset(false);
            SPARE_STATES.with_borrow_mut(|spare| spare.push(state));
        }
    }
}

impl<R: BufRead> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(state) = self.state.as_mut().filter(|_| !buffer.is_empty()) {
            let used_before = state.total_in();
            let made_before = state.total_out();
            let status =
                state.decompress(self.packed.fill_buf()?, buffer, FlushDecompress::None)?;
            let used = (state.total_in() - used_before) as usize;
            let made = (state.total_out() - made_before) as usize;
            self.packed.consume(used);
            // If the input ran out early, the entry is shorter than it declares, and that is reported.
            if status == Status::StreamEnd || used + made == 0 {
                self.finish();
            }
            if made > 0 {
                return Ok(made);
            }
        }
        Ok(0)
    }
}

impl<R> Drop for Inflater<R> {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Unlike `MultiGzDecoder`, it accepts padding after the last member and tells where the first ended.
pub struct GzipMembers<'a, R> {
    member: Option<GzDecoder<R>>,
    unpacked: u64,
    first_member_end: Option<&'a Cell<Option<u64>>>,
}

impl<'a, R: BufRead> GzipMembers<'a, R> {
    pub fn new(packed: R, first_member_end: Option<&'a Cell<Option<u64>>>) -> Self {
        GzipMembers {
            member: Some(GzDecoder::new(packed)),
            unpacked: 0,
            first_member_end,
        }
    }
}

impl<R: BufRead> Read for GzipMembers<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                self.unpacked += count as u64;
                return Ok(count);
            }
            if let Some(end) = self.first_member_end.take() {
                end.set(Some(self.unpacked));
            }
            let Some(mut rest) = self.member.take().map(GzDecoder::into_inner) else {
                break;
            };
            if skip_zeros(&mut rest)? == Some(GZIP_FIRST_BYTE) {
                self.member = Some(GzDecoder::new(rest));
            }
        }
        Ok(0)
    }
}

/// Returns the next byte, unread.
fn skip_zeros(stream: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let buffered = stream.fill_buf()?;
        let zeros = buffered.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(buffered.first().copied());
        }
        stream.consume(zeros);
    }
}

/// `ruzstd` reads one frame and leaves its checksum to the caller.
struct ZstdFrames<R: Read> {
    between: Option<R>,
    frame: Option<StreamingDecoder<R, FrameDecoder>>,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(mut frame) = self.frame.take() {
                let count = frame.read(buffer)?;
                if count > 0 || buffer.is_empty() {
                    self.frame = Some(frame);
                    return Ok(count);
                }
                let (rest, decoder) = frame.into_parts();
                if decoder
                    .get_checksum_from_data()
                    .is_some_and(|sum| Some(sum) != decoder.get_calculated_checksum())
                {
                    return Err(io::Error::other("zstd checksum mismatch"));
                }
                self.between = Some(rest);
            }
            let Some(mut rest) = self.between.take() else {
                return Ok(0);
            };
            match rest.fill_buf()?.first() {
                None => return Ok(0),
                Some(first) if SKIPPABLE_FIRST_BYTES.contains(first) => {
                    skip_frame(&mut rest)?;
                    self.between = Some(rest);
                }
                Some(_) => {
                    let frame = StreamingDecoder::new_with_max_window_size(
                        rest,
                        limits::DECOMPRESSOR_BYTES,
                    );
                    self.frame = Some(frame.map_err(io::Error::other)?);
                }
            }
        }
    }
}

/// A skippable frame is its magic number, its length, and that many bytes.
fn skip_frame(stream: &mut impl Read) -> io::Result<()> {
    let mut header = [0; 8];
    stream.read_exact(&mut header)?;
    let [_, _, _, _, length @ ..] = header;
    io::copy(
        &mut stream.take(u32::from_le_bytes(length).into()),
        &mut io::sink(),
    )?;
    Ok(())
}
