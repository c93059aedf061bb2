//! The weights file of a classifier rule, as `docs/classifier.md` gives it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use soulsieve_base::version::check_format;

use crate::{BUCKETS, GATE_BUCKETS, WeightsError};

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

/// A classifier's model: a header, and tables of weights, families and gate weights by bucket.
#[derive(Debug)]
pub struct Weights {
    pub header: Header,
    /// The whole file. The tables come last in it, and are read in place.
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

    /// Writes a weights file. If the tables are too short, the file is padded with zeros.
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

    /// The bucket's index into the header's families. It lies past their end for a feature that is
    /// typical of no family.
    pub(super) fn family(&self, bucket: u32) -> usize {
        self.byte(BUCKETS, bucket).into()
    }

    #[inline]
    pub(super) fn gate_weight(&self, bucket: u32) -> i32 {
        self.byte(2 * BUCKETS, bucket).cast_signed().into()
    }

    fn byte(&self, table_offset: usize, bucket: u32) -> u8 {
        self.bytes[self.bytes.len() - TABLE_BYTES + table_offset + bucket as usize]
    }
}
