//! Parts of a stored matcher that stay as bytes until a text needs them.
//!
//! Deserialising every phrase of nine languages and every approximation of a regex would take most
//! of a small scan, which needs only a few dozen of them.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that is deserialised on first use.
#[derive(Debug)]
pub(crate) struct LazyDecoded<T> {
    bytes: &'static [u8],
    value: OnceLock<T>,
}

impl<T> From<T> for LazyDecoded<T> {
    fn from(value: T) -> Self {
        Self { bytes: &[], value: value.into() }
    }
}

impl<T: DeserializeOwned> Deref for LazyDecoded<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.get_or_init(|| postcard::from_bytes(self.bytes).expect("this program stored it"))
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for LazyDecoded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&postcard::to_stdvec(&**self).map_err(S::Error::custom)?)
    }
}

impl<'de: 'static, T> Deserialize<'de> for LazyDecoded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { bytes: Deserialize::deserialize(deserializer)?, value: OnceLock::new() })
    }
}

/// An array of numbers that is stored as one run of bytes, so that loading copies it and parses
/// nothing.
#[derive(Debug)]
pub(crate) struct Table<const N: usize>(pub(crate) Box<[u64; N]>);

impl<const N: usize> Table<N> {
    pub(crate) fn filled_with(value: u64) -> Self {
        Self(vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N")))
    }
}

impl<const N: usize> Serialize for Table<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<u8> = self.0.iter().flat_map(|number| number.to_le_bytes()).collect();
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Table<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (numbers, _) = <&[u8]>::deserialize(deserializer)?.as_chunks();
        let numbers: Vec<u64> = numbers.iter().copied().map(u64::from_le_bytes).collect();
        numbers.try_into().map(Self).map_err(|_| D::Error::custom("a table has another length"))
    }
}
