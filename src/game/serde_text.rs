//! Stores cells, rules and the like in TOML and JSON as the text that people write for them.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{Deserializer, Error, Visitor};

/// Deserialises a string, or a bare whole number, through `FromStr`.
pub fn parse_scalar<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Scalar<T>(std::marker::PhantomData<T>);

    impl<T: FromStr<Err: Display>> Visitor<'_> for Scalar<T> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string or a whole number")
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(|error| E::custom(format!("{error:#}")))
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }
    }

    deserializer.deserialize_any(Scalar(std::marker::PhantomData))
}

/// Implements serde for each type through its `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::game::serde_text::parse_scalar(deserializer)
            }
        }
    )*};
}
pub(crate) use serde_as_text;
