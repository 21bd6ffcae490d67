//! A record's verdict on the move that led to it.

/// A label describes the result for the side that has just moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The key is only a placeholder. Rapfi drops all else that such a record holds.
    Null,
    Undecided,
    Won,
    Lost,
    Drawn,
    /// A person's order to play this move.
    Always,
    /// A person's order not to play it.
    Never,
    /// A tag that means nothing to an engine.
    Other(u8),
}

impl Label {
    /// Files have the letters in both cases.
    pub fn from_byte(byte: u8) -> Label {
        match byte.to_ascii_lowercase() {
            0 => Label::Null,
            0xff => Label::Undecided,
            b'w' => Label::Won,
            b'l' => Label::Lost,
            b'd' => Label::Drawn,
            b'!' => Label::Always,
            b'x' => Label::Never,
            _ => Label::Other(byte),
        }
    }

    /// Rapfi's search knows the letters only in lower case.
    #[cfg(feature = "session")]
    pub fn to_byte(self) -> u8 {
        match self {
            Label::Null => 0,
            Label::Undecided => 0xff,
            Label::Won => b'w',
            Label::Lost => b'l',
            Label::Drawn => b'd',
            Label::Always => b'!',
            Label::Never => b'x',
            Label::Other(byte) => byte,
        }
    }

    /// The byte as the protocol and SGF spell it, with -1 for undecided.
    #[cfg(feature = "session")]
    pub fn number(self) -> i8 {
        self.to_byte() as i8
    }

    #[cfg(feature = "session")]
    pub fn letter(self) -> Option<char> {
        Some(char::from(self.to_byte())).filter(char::is_ascii_graphic)
    }

    #[cfg(feature = "session")]
    pub fn is_win_or_loss(self) -> bool {
        matches!(self, Label::Won | Label::Lost)
    }

    /// No search overrules a person's order.
    #[cfg(feature = "session")]
    pub fn is_order(self) -> bool {
        matches!(self, Label::Always | Label::Never)
    }
}
