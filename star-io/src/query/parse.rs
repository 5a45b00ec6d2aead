//! The grammar of conditions.
//!
//! sqlparser supplies the tokens only. Its expression parser makes a chain of 100,000 terms into a
//! tree as deep, which overflows the stack when dropped, and it reads ordinary column names such as
//! `interval` or `user` as syntax.

use std::sync::Arc;

use sqlparser::tokenizer::Token;

use super::condition::{Literal, Logic, Operand, Predicate, Relation};
use super::like::Pattern;
use super::tokens::Tokens;
use crate::cell;
use crate::error::{ErrorKind, Result};

/// Every later walk of a condition recurses this deep, in well under a thread's 2 MiB of stack.
const MAX_DEPTH: usize = 200;

/// Each pattern is tried on every distinct text of its column.
const MAX_PATTERNS: usize = 10_000;

/// The words that are a column's name only in quotes.
const RESERVED: [&str; 8] = ["and", "or", "not", "is", "in", "between", "like", "ilike"];

type Condition = Logic<Predicate>;

pub(super) fn parse(text: &str) -> Result<Condition> {
    let mut parser =
        Parser { tokens: Tokens::new(&cell::normalized(text.into()))?, depth: 0, patterns: 0 };
    let condition = parser.disjunction()?;
    match parser.tokens.peek(0) {
        Token::EOF => Ok(condition),
        _ => Err(parser.tokens.unexpected("a comparison, 'and', 'or' or the end")),
    }
}

struct Parser {
    tokens: Tokens,
    depth: usize,
    patterns: usize,
}

impl Parser {
    fn disjunction(&mut self) -> Result<Condition> {
        self.chain("or", Self::conjunction, Logic::Any)
    }

    fn conjunction(&mut self) -> Result<Condition> {
        self.chain("and", Self::negation, Logic::All)
    }

    fn chain(
        &mut self,
        keyword: &str,
        term: fn(&mut Self) -> Result<Condition>,
        join: fn(Vec<Condition>) -> Condition,
    ) -> Result<Condition> {
        let mut terms = vec![term(self)?];
        while self.tokens.take_keywords(&[keyword]) {
            terms.push(term(self)?);
        }
        Ok(if terms.len() == 1 { terms.swap_remove(0) } else { join(terms) })
    }

    fn negation(&mut self) -> Result<Condition> {
        let mut negate = false;
        while self.tokens.take_keywords(&["not"]) {
            negate = !negate;
        }
        let primary = self.primary()?;
        Ok(self.truth_test(primary).negated_if(negate))
    }

    /// Applies a following `is [not] true` or `is [not] false`.
    fn truth_test(&mut self, inner: Condition) -> Condition {
        for (word, value) in [("true", true), ("false", false)] {
            let negate = self.tokens.take_keywords(&["is", "not", word]);
            if negate || self.tokens.take_keywords(&["is", word]) {
                return Logic::Is(Box::new(inner), value).negated_if(negate);
            }
        }
        inner
    }

    fn primary(&mut self) -> Result<Condition> {
        // A bracket opens either an operand, as in `(a) > 1`, or a condition.
        let start = self.tokens.position;
        let not_an_operand = match self.operand() {
            Ok(left) => return self.predicate(left),
            Err(error) => error,
        };
        self.tokens.position = start;
        if !self.tokens.take(&Token::LParen) {
            return Err(not_an_operand);
        }
        if self.depth == MAX_DEPTH {
            let cause = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err(self.tokens.error(ErrorKind::Limit, &cause));
        }
        self.depth += 1;
        let inner = self.disjunction()?;
        self.depth -= 1;
        self.tokens.expect(&Token::RParen)?;
        Ok(inner)
    }

    fn predicate(&mut self, left: Operand) -> Result<Condition> {
        if let Some(relation) = relation(self.tokens.peek(0)) {
            self.tokens.position += 1;
            return Ok(compare(left, relation, self.operand()?));
        }
        for (words, negate) in [(&["is", "null"][..], false), (&["is", "not", "null"], true)] {
            if self.tokens.take_keywords(words) {
                return Ok(Logic::Test(Predicate::IsNull(left)).negated_if(negate));
            }
        }
        let negate = self.tokens.take_keywords(&["not"]);
        let condition = if self.tokens.take_keywords(&["between"]) {
            self.between(left)?
        } else if self.tokens.take_keywords(&["in"]) {
            self.list(left)?
        } else if self.tokens.take_keywords(&["like"]) {
            self.like(left, false)?
        } else if self.tokens.take_keywords(&["ilike"]) {
            self.like(left, true)?
        } else if negate {
            return Err(self.tokens.unexpected("'between', 'in' or 'like'"));
        } else {
            compare(left, Relation::EQUAL, Operand::Literal(Literal::Boolean(true)))
        };
        Ok(condition.negated_if(negate))
    }

    fn between(&mut self, left: Operand) -> Result<Condition> {
        let low = compare(left.clone(), Relation::LESS.negated(), self.operand()?);
        if !self.tokens.take_keywords(&["and"]) {
            return Err(self.tokens.unexpected("'and'"));
        }
        Ok(Logic::All(vec![low, compare(left, Relation::GREATER.negated(), self.operand()?)]))
    }

    fn list(&mut self, left: Operand) -> Result<Condition> {
        self.tokens.expect(&Token::LParen)?;
        let (mut terms, mut literals) = (Vec::new(), Vec::new());
        loop {
            match (&left, self.operand()?) {
                (Operand::Column(_), Operand::Literal(literal)) => literals.push(literal),
                (_, item) => terms.push(compare(left.clone(), Relation::EQUAL, item)),
            }
            if !self.tokens.take(&Token::Comma) {
                break;
            }
        }
        self.tokens.expect(&Token::RParen)?;
        if let Operand::Column(name) = left {
            terms.push(Logic::Test(Predicate::In(name, literals)));
        }
        Ok(Logic::Any(terms))
    }

    fn like(&mut self, left: Operand, ignore_case: bool) -> Result<Condition> {
        self.patterns += 1;
        if self.patterns > MAX_PATTERNS {
            let cause = format!("there are more patterns than the limit of {MAX_PATTERNS}");
            return Err(self.tokens.error(ErrorKind::Limit, &cause));
        }
        let text = self.text("a pattern in 'single quotes'")?;
        let mut escape = None;
        if self.tokens.take_keywords(&["escape"]) {
            let character = self.text("an escape character in 'single quotes'")?.parse();
            escape = Some(character.map_err(|_| {
                self.tokens.error(ErrorKind::Syntax, "the escape must be one character")
            })?);
        }
        let pattern = Pattern::new(&text, escape, ignore_case)
            .map_err(|cause| self.tokens.error(ErrorKind::Syntax, &cause))?;
        match left {
            Operand::Column(name) => Ok(Logic::Test(Predicate::Like(name, pattern))),
            Operand::Literal(_) => {
                Err(self.tokens.error(ErrorKind::Syntax, "'like' needs a column on its left"))
            }
        }
    }

    fn text(&mut self, expected: &str) -> Result<Arc<str>> {
        let Token::SingleQuotedString(text) = self.tokens.peek(0) else {
            return Err(self.tokens.unexpected(expected));
        };
        let text = text.as_str().into();
        self.tokens.position += 1;
        Ok(text)
    }

    fn operand(&mut self) -> Result<Operand> {
        let mut brackets = 0;
        while brackets < MAX_DEPTH && self.tokens.take(&Token::LParen) {
            brackets += 1;
        }
        let (operand, length) = bare_operand(self.tokens.peek(0), self.tokens.peek(1))
            .ok_or_else(|| self.tokens.unexpected("a column or a value"))?;
        self.tokens.position += length;
        (0..brackets).try_for_each(|_| self.tokens.expect(&Token::RParen))?;
        Ok(operand)
    }
}

/// The operand that starts with these two tokens, and how many of them it takes.
fn bare_operand(first: &Token, second: &Token) -> Option<(Operand, usize)> {
    let (literal, length) = match (first, second) {
        (Token::Number(digits, false), _) => (Literal::Number(digits.as_str().into()), 1),
        (Token::Plus | Token::Minus, Token::Number(digits, false)) => {
            (Literal::Number(format!("{first}{digits}").into()), 2)
        }
        (Token::SingleQuotedString(text), _) => (Literal::Text(text.as_str().into()), 1),
        (Token::Word(word), _) => {
            let keyword = if word.quote_style.is_none() {
                word.value.to_ascii_lowercase()
            } else {
                String::new()
            };
            match (keyword.as_str(), second) {
                ("null", _) => (Literal::Null, 1),
                ("true" | "false", _) => (Literal::Boolean(keyword == "true"), 1),
                ("date", Token::SingleQuotedString(text)) => {
                    (Literal::Text(text.as_str().into()), 2)
                }
                (keyword, _) if RESERVED.contains(&keyword) => return None,
                _ => return Some((Operand::Column(word.value.as_str().into()), 1)),
            }
        }
        _ => return None,
    };
    Some((Operand::Literal(literal), length))
}

fn relation(token: &Token) -> Option<Relation> {
    Some(match token {
        Token::Eq | Token::DoubleEq => Relation::EQUAL,
        Token::Neq => Relation::EQUAL.negated(),
        Token::Lt => Relation::LESS,
        Token::GtEq => Relation::LESS.negated(),
        Token::Gt => Relation::GREATER,
        Token::LtEq => Relation::GREATER.negated(),
        _ => return None,
    })
}

fn compare(left: Operand, relation: Relation, right: Operand) -> Condition {
    Logic::Test(Predicate::Compare(left, relation, right))
}
