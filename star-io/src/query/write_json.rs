//! An answer as JSON, with exact numbers.
//!
//! It is written piece by piece: a JSON library's numbers are floats, and the rows may be many.

use std::io::{self, Write};

use super::value::Value;
use super::{Aggregate, Answer};
use crate::error::Result;
use crate::table::ColumnType;

impl Answer<'_> {
    /// Writes one JSON object: `rows`, `count`, `device` and `notes`; `min`, `max` and `sum` by
    /// column, if asked for; and any rows asked for, as objects, under `top` or `matches`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        // This may be refused, which must come before any output.
        let listed =
            self.lists_rows().then(|| self.json_columns()).transpose().map_err(io::Error::other)?;
        write!(out, r#"{{"rows":{},"count":{}"#, self.rows(), self.count)?;
        for kind in [Aggregate::Min, Aggregate::Max, Aggregate::Sum] {
            let mut members = self.aggregates.iter().filter(|(of, ..)| *of == kind).peekable();
            if members.peek().is_some() {
                write!(out, r#","{}":"#, kind.name())?;
                write_object(
                    &mut out,
                    members.map(|(_, name, value)| (name.as_str(), value.clone())),
                )?;
            }
        }
        if let Some((names, types)) = listed {
            write!(out, r#","{}":["#, if self.top.is_some() { "top" } else { "matches" })?;
            self.write_json_rows(&mut out, &names, &types)?;
            write!(out, "]")?;
        }
        let (device, notes) =
            (serde_json::to_string(&self.device)?, serde_json::to_string(&self.notes)?);
        writeln!(out, r#","device":{device},"notes":{notes}}}"#)
    }

    /// The key and the type of every column.
    fn json_columns(&self) -> Result<(Vec<String>, Vec<ColumnType>)> {
        let columns: Vec<_> = (0..self.table.columns().len()).collect();
        let profiles = self.table.survey(&columns)?.profiles;
        // Codes stay as written, and so does an ambiguous column that the query did not use.
        let shown_as = |column: usize| match self.table.column_type(column, &profiles[column]) {
            Ok(own_type) if !profiles[column].has_padded_codes() => own_type,
            _ => ColumnType::Text,
        };
        let types: Vec<_> = columns.into_iter().map(shown_as).collect();
        drop(profiles);
        Ok((self.table.distinct_names()?, types))
    }

    fn write_json_rows(
        &self,
        out: &mut impl Write,
        names: &[String],
        types: &[ColumnType],
    ) -> io::Result<()> {
        let mut separator = "";
        self.for_each_row(|cells| {
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            let values = cells.iter().zip(types).map(|(&cell, &column_type)| {
                if self.table.is_null(cell) {
                    Value::Null
                } else {
                    Value::of_cell(cell, column_type)
                }
            });
            write_object(out, names.iter().map(String::as_str).zip(values))
        })
    }
}

fn write_object<'a>(
    out: &mut impl Write,
    members: impl Iterator<Item = (&'a str, Value)>,
) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, (name, value)) in members.enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut *out, name)?;
        out.write_all(b":")?;
        match value {
            Value::Null => out.write_all(b"null")?,
            Value::Number(_) | Value::Boolean(_) => write!(out, "{value}")?,
            Value::Date(date) => write!(out, r#""{date}""#)?,
            Value::Text(text) => serde_json::to_writer(&mut *out, &text)?,
        }
    }
    out.write_all(b"}")
}
