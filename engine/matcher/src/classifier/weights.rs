//! The weights file of a classifier rule, as `docs/classifier.md` gives it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use soulsieve_base::version::check_format;

use crate::WeightsError;

pub const BUCKETS: usize = 1 << 18;
pub const GATE_BUCKETS: usize = 1 << 17;
const TABLE_BYTES: usize = 2 * BUCKETS + GATE_BUCKETS;
const FORMAT: u32 = 1;

/// The file's first line.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub families: Vec<String>,
    pub threshold: f32,
    pub gate_threshold: f32,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug)]
pub struct Weights {
    pub header: Header,
    /// The whole file. The tables are its end, and are read where they lie.
    bytes: Cow<'static, [u8]>,
}

impl Weights {
    pub fn parse(bytes: Cow<'static, [u8]>) -> Result<Self, WeightsError> {
        let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let damaged = |_| WeightsError::NotWeights;
        let Versioned { format, content } =
            serde_json::from_slice::<Versioned<serde_json::Value>>(line).map_err(damaged)?;
        check_format(format, FORMAT)?;
        if bytes.len() != line.len() + 1 + TABLE_BYTES {
            return Err(WeightsError::WrongLength);
        }
        Ok(Self { header: serde_json::from_value(content).map_err(damaged)?, bytes })
    }

    /// Tables that are too short end in zeros.
    pub fn encode(header: &Header, weights: &[i8], families: &[u8], gate: &[i8]) -> Vec<u8> {
        let mut bytes =
            serde_json::to_vec(&Versioned { format: FORMAT, content: header }).unwrap_or_default();
        bytes.push(b'\n');
        let length = bytes.len() + TABLE_BYTES;
        bytes.extend(weights.iter().map(|weight| weight.cast_unsigned()));
        bytes.extend(families);
        bytes.extend(gate.iter().map(|weight| weight.cast_unsigned()));
        bytes.resize(length, 0);
        bytes
    }

    pub(super) fn weight(&self, bucket: u32) -> i32 {
        self.byte(0, bucket).cast_signed().into()
    }

    /// An index into the header's families, or past their end for a feature typical of none.
    pub(super) fn family(&self, bucket: u32) -> usize {
        self.byte(BUCKETS, bucket).into()
    }

    #[inline]
    pub(super) fn gate(&self, bucket: u32) -> i32 {
        self.byte(2 * BUCKETS, bucket).cast_signed().into()
    }

    fn byte(&self, table: usize, bucket: u32) -> u8 {
        self.bytes[self.bytes.len() - TABLE_BYTES + table + bucket as usize]
    }
}
