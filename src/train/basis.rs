//! How each weight is built from learned parameters.
//!
//! A shape's weight is a term for each class, one for each pair of classes, one for its threat, and
//! a remainder of its own. Rare shapes get sane values from the shared terms, while a prior keeps
//! their remainders small. The other tables are built the same way from their rows and columns.

use std::collections::HashMap;

use crate::board::{Class, Shape, Threat};
use crate::eval::features::{
    self, ANSWERS, DENIES, ENEMY_CELL, EXCHANGE, FOLLOWS, INITIATIVE, MAKES, OWN_CELL, WeightTable,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Pair(usize, usize),
    Single(usize),
    Group(usize),
    Remainder(usize),
}

pub struct Basis {
    /// For each weight of each side, the parameters that it is the sum of.
    parts: Vec<Vec<u32>>,
    /// For each parameter, one over the variance of its prior, in logits.
    pub precisions: Vec<f32>,
}

fn singles_and_pairs(items: &[usize]) -> Vec<Term> {
    let pairs = items
        .iter()
        .enumerate()
        .flat_map(|(i, &b)| items[..i].iter().map(move |&a| Term::Pair(a, b)));
    items.iter().copied().map(Term::Single).chain(pairs).collect()
}

impl Basis {
    pub fn new(sides: usize) -> Basis {
        let mut basis =
            Basis { parts: vec![Vec::new(); sides * features::COUNT], precisions: Vec::new() };
        let mut numbers = HashMap::new();
        let mut define = |table: WeightTable, row: usize, column: usize, mut terms: Vec<Term>| {
            let feature = table.at(row, column);
            terms.push(Term::Remainder(feature));
            // Renju's colours share a term as well as having one each.
            let owners = |side| [Some(side), None].into_iter().take(sides);
            for (side, owner) in
                (0..sides).flat_map(|side| owners(side).map(move |owner| (side, owner)))
            {
                for &term in &terms {
                    let number =
                        *numbers.entry((owner, table.at(0, 0), term)).or_insert_with(|| {
                            let spread: f32 = match (term, features::is_value(feature)) {
                                (Term::Remainder(_), true) => 0.03,
                                (Term::Remainder(_), false) => 0.3,
                                (_, true) => 0.2,
                                (_, false) => 1.5,
                            };
                            basis.precisions.push(spread.powi(-2));
                            basis.precisions.len() as u32 - 1
                        });
                    basis.parts[side * features::COUNT + feature].push(number);
                }
            }
        };

        for (shape, classes) in Shape::all_classes().enumerate() {
            // A cell in open space is the zero of the scale, so that board size does not matter.
            let telling: Vec<usize> = classes
                .iter()
                .filter(|&&class| class != Class::WidestOne)
                .map(|&class| class as usize)
                .collect();
            let mut terms = singles_and_pairs(&telling);
            terms.extend(
                Some(Threat::of(classes, false) as usize)
                    .filter(|&threat| threat > 0)
                    .map(Term::Group),
            );
            for table in
                [OWN_CELL, ENEMY_CELL, MAKES, DENIES].into_iter().filter(|_| !terms.is_empty())
            {
                define(table, shape, 0, terms.clone());
            }
        }
        for table in [INITIATIVE, EXCHANGE, FOLLOWS, ANSWERS] {
            for index in 0..table.rows * table.columns {
                let (row, column) = (index / table.columns, index % table.columns);
                let terms = if features::is_value(table.at(row, column)) {
                    let held: Vec<usize> =
                        (0..usize::BITS as usize).filter(|bit| index >> bit & 1 == 1).collect();
                    [singles_and_pairs(&held), vec![Term::Group(0)]].concat()
                } else {
                    vec![Term::Single(row), Term::Group(column)]
                };
                define(table, row, column, terms);
            }
        }
        basis
    }

    pub fn weights(&self, parameters: &[f32]) -> Vec<f32> {
        self.parts
            .iter()
            .map(|parts| parts.iter().map(|&part| parameters[part as usize]).sum())
            .collect()
    }

    /// The transpose of `weights`: takes a gradient by weight to one by parameter.
    pub fn gather(&self, by_weight: &[f32]) -> Vec<f32> {
        let mut by_parameter = vec![0.0; self.precisions.len()];
        for (parts, &amount) in
            self.parts.iter().zip(by_weight).filter(|&(_, &amount)| amount != 0.0)
        {
            parts.iter().for_each(|&part| by_parameter[part as usize] += amount);
        }
        by_parameter
    }
}
