//! The tables of time as an SVG: a panel for each dimension, and a group of bars for each scene.

use kolari_benches::figure;

use crate::{Contestant, Row};

const PANEL_WIDTH: usize = 430;
const TOP: usize = 58;
const NAME_WIDTH: usize = 116;
const LONGEST_BAR: f64 = 250.0;
const BAR_PITCH: usize = 17;
const HEADING_HEIGHT: usize = 34;
const KOLARI_COLOURS: [&str; 3] = ["#0b5cad", "#4f93d6", "#9cc3ea"];

pub fn draw(panels: &[(usize, Vec<Row>)]) -> String {
    let (mut marks, mut height) = (String::new(), 0);
    for (panel, (dimensions, rows)) in panels.iter().enumerate() {
        let (left, mut top) = (16 + panel * PANEL_WIDTH, TOP);
        for row in rows {
            marks += &group(*dimensions, row, left, top);
            top += HEADING_HEIGHT + row.outcomes.len() * BAR_PITCH;
        }
        height = height.max(top + 4);
    }
    let width = panels.len() * PANEL_WIDTH + 8;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
  font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Milliseconds a step, on one thread</text>
<text x="16" y="44" fill="#59636e">Shorter is faster. Each scene has its own scale.</text>
{marks}</svg>
"##
    )
}

fn group(dimensions: usize, row: &Row, left: usize, top: usize) -> String {
    let lead = row.lead().expect("the peers took part");
    let (times, colour, word) = if lead >= 1.0 { (lead, "#59636e", "fast") } else { (1.0 / lead, "#b42318", "slow") };
    let decimals = usize::from(times < 10.0);
    let verdict = format!(r#"<tspan dx="8" fill="{colour}">{times:.decimals$}× as {word} as the best peer</tspan>"#);
    let heading = format!(r#"<tspan font-weight="bold">{dimensions}D {} bodies</tspan>"#, row.label);
    let mut marks = format!("<text x=\"{left}\" y=\"{}\">{heading}{verdict}</text>\n", top + 16);
    let slowest = row.outcomes.iter().map(|outcome| outcome.milliseconds).fold(0.0, f64::max);
    for (place, outcome) in row.outcomes.iter().enumerate() {
        let (x, y) = (left + NAME_WIDTH, top + 24 + place * BAR_PITCH);
        let length = (LONGEST_BAR * outcome.milliseconds / slowest).max(1.0);
        let colour = match outcome.contestant {
            Contestant::Kolari(_) => KOLARI_COLOURS[place],
            Contestant::Box2D | Contestant::Box3D => "#6e7781",
            Contestant::Rapier => "#afb8c1",
        };
        let (name, time, baseline) = (outcome.contestant.name(), figure(outcome.milliseconds), y + 11);
        marks += &format!(r#"<text x="{}" y="{baseline}" text-anchor="end">{name}</text>"#, x - 8);
        marks += &format!(r#"<rect x="{x}" y="{y}" width="{length:.1}" height="13" fill="{colour}"/>"#);
        marks += &format!("<text x=\"{:.1}\" y=\"{baseline}\">{time}</text>\n", x as f64 + length + 5.0);
    }
    marks
}
