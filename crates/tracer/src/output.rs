//! What the program has printed, as text that is safe to show.

/// The most that is kept.
const KEPT_BYTES: usize = 1 << 20;

/// The end of the program's standard output and standard error, merged.
#[derive(Default)]
pub(crate) struct Output {
    text: String,
    /// How much has been dropped from the start of `text`.
    dropped: usize,
    /// The start of a character whose other bytes are still to come.
    unfinished: Vec<u8>,
}

impl Output {
    pub fn push(&mut self, bytes: &[u8]) {
        self.unfinished.extend_from_slice(bytes);
        let tail = self.unfinished.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let may_go_on = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let complete = self.unfinished.len() - if may_go_on { tail.len() } else { 0 };
        let text = String::from_utf8_lossy(&self.unfinished[..complete]).replace('\r', "").replace('\t', "    ");
        self.text += &text.split('\n').map(crate::printable).collect::<Vec<_>>().join("\n");
        self.unfinished.drain(..complete);
        if self.text.len() > 2 * KEPT_BYTES {
            let cut = self.text.floor_char_boundary(self.text.len() - KEPT_BYTES);
            self.dropped += self.text.drain(..cut).as_str().len();
        }
    }

    /// How much text there has been.
    pub fn length(&self) -> usize {
        self.dropped + self.text.len()
    }

    /// How much of its start is forgotten.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    /// What is left of the text that there was when it had this length.
    pub fn up_to(&self, length: usize) -> &str {
        &self.text[..length.saturating_sub(self.dropped)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::property_config;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(property_config())]
        #[test]
        fn the_text_does_not_depend_on_how_writes_are_split(text in "[a\n\u{1b}é☕𝄞]{0,12}", size in 1..5usize) {
            let (mut whole, mut split) = (Output::default(), Output::default());
            whole.push(text.as_bytes());
            text.as_bytes().chunks(size).for_each(|chunk| split.push(chunk));
            prop_assert_eq!(&whole.text, &split.text);
            prop_assert_eq!(whole.text, text.replace('\u{1b}', "\\u001b"));
        }
    }

    #[test]
    fn endless_output_takes_bounded_memory() {
        let mut output = Output::default();
        (0..50).for_each(|_| output.push(&[b'x'; 100_000]));
        assert_eq!(output.length(), 5_000_000);
        assert!(output.up_to(output.length()).len() <= 2 * KEPT_BYTES);
        assert_eq!(output.up_to(10), "");
    }
}
