//! A plot of values with their intervals, as inline SVG.

use maud::{Markup, html};

pub struct Interval<'a> {
    pub label: &'a str,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

const WIDTH: f64 = 560.0;
const LEFT: f64 = 160.0;
const RIGHT: f64 = WIDTH - 24.0;
const ROW: usize = 28;
const LABEL_CHARS: usize = 20;

pub fn interval_plot(rows: &[Interval]) -> Markup {
    let (low, high) = rows
        .iter()
        .fold((-1.0_f64, 1.0_f64), |(low, high), row| (low.min(row.low), high.max(row.high)));
    let rough = (high - low) / 6.0;
    let decade = 10_f64.powf(rough.log10().floor().max(0.0));
    let step = [1.0, 2.0, 5.0]
        .map(|m| m * decade)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let ticks = (low / step).floor() as i64..=(high / step).ceil() as i64;
    let (low, high) = (*ticks.start() as f64 * step, *ticks.end() as f64 * step);
    let x = |value: f64| (LEFT + (RIGHT - LEFT) * (value - low) / (high - low)).round();
    let bottom = ROW * rows.len();
    html! {
        svg.plot viewBox=(format!("0 0 {WIDTH} {}", bottom + ROW)) role="img" aria-label="Values with their intervals" {
            @for tick in ticks.map(|tick| tick as f64 * step) {
                line.grid.zero[tick == 0.0] x1=(x(tick)) x2=(x(tick)) y1="0" y2=(bottom) {}
                text.tick x=(x(tick)) y=(bottom + 18) { (tick) }
            }
            @for (index, row) in rows.iter().enumerate() {
                @let y = ROW * index + ROW / 2;
                g {
                    title { (row.label) (format!(": {:+.0} [{:+.0}, {:+.0}]", row.value, row.low, row.high)) }
                    text.label x=(LEFT - 12.0) y=(y + 4) {
                        (row.label.chars().take(LABEL_CHARS).collect::<String>())
                        @if row.label.chars().count() > LABEL_CHARS { "…" }
                    }
                    line.range x1=(x(row.low)) x2=(x(row.high)) y1=(y) y2=(y) {}
                    circle.value cx=(x(row.value)) cy=(y) r="4.5" {}
                }
            }
        }
    }
}
