//! The mean times as an SVG: a panel for each dimension, and a group of bars for each scene.

use kolari_benches::figure;

use crate::race::Row;

const PANEL_WIDTH: usize = 430;
const TOP: usize = 84;
const LABEL_WIDTH: usize = 158;
const LONGEST_BAR: f64 = 170.0;
const BAR_PITCH: usize = 14;
const GROUP_GAP: usize = 14;
/// In the order of the contestants.
const COLOURS: [&str; 3] = ["#0b5cad", "#6e7781", "#afb8c1"];

pub fn draw(panels: &[(usize, Vec<Row>)]) -> String {
    let (mut marks, mut height) = (String::new(), 0);
    for (panel, (dimensions, rows)) in panels.iter().enumerate() {
        let (left, mut top) = (16 + panel * PANEL_WIDTH, TOP);
        marks +=
            &format!(r#"<text x="{left}" y="{}" font-size="15" font-weight="bold">{dimensions}D</text>"#, top - 12);
        for row in rows {
            marks += &group(row, left, top);
            top += GROUP_GAP + row.outcomes.len() * BAR_PITCH;
        }
        height = height.max(top + 4);
    }
    let width = panels.len() * PANEL_WIDTH + 8;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
  font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Mean microseconds a step, on one thread</text>
<text x="16" y="44" fill="#59636e">Shorter is faster. Each scene has its own scale. Ratios are to the fastest peer.</text>
{marks}</svg>
"##
    )
}

fn group(row: &Row, left: usize, top: usize) -> String {
    let lead = row.lead().expect("the peers took part");
    let (times, colour, word) = if lead >= 1.0 { (lead, "#59636e", "fast") } else { (1.0 / lead, "#b42318", "slow") };
    let mut marks = format!(r##"<path d="M{left} {}h{}" stroke="#d8dee4"/>"##, top - 4, PANEL_WIDTH - 24);
    marks += &format!(r#"<text x="{left}" y="{}" font-weight="bold">{}</text>"#, top + 20, row.label);
    marks += &format!("<text x=\"{left}\" y=\"{}\" fill=\"{colour}\">{times:.1}× as {word}</text>\n", top + 36);
    let slowest = row.outcomes.iter().map(|outcome| outcome.mean).fold(0.0, f64::max);
    for (place, (outcome, colour)) in row.outcomes.iter().zip(COLOURS).enumerate() {
        let (x, y) = (left + LABEL_WIDTH, top + 4 + place * BAR_PITCH);
        let length = (LONGEST_BAR * outcome.mean / slowest).max(1.0);
        let (name, time, end) = (outcome.name, figure(outcome.mean), x as f64 + length + 5.0);
        marks += &format!(r#"<rect x="{x}" y="{y}" width="{length:.1}" height="12" fill="{colour}"/>"#);
        marks += &format!("<text x=\"{end:.1}\" y=\"{}\" font-size=\"11\">{name} {time}</text>\n", y + 10);
    }
    marks
}
