//! Three public tables of vega-datasets, with answers from SQLite and Python's `decimal`.

use super::*;

/// Checks `rows`, `count`, and the `min`, `max` and `sum` of `column`, on every device.
fn check(table: &str, condition: &str, column: &str, expected: [&str; 5]) {
    let Some(data) = public_data(table) else { return };
    let path = data.join("tables").join(table);
    let flags =
        format!("--where|{condition}|--min|{column}|--max|{column}|--sum|{column}|-o|answer.csv");
    for device in DEVICES.iter() {
        let folder = Folder::new();
        folder.query(path.to_str().unwrap(), device, &flags).text();
        assert_eq!(
            folder.read("answer.csv").lines().nth(1).unwrap(),
            expected.join(","),
            "{device}"
        );
    }
}

#[test]
fn seattle_weather() {
    let warm_and_wet = "temp_max > 20 and weather in ('rain', 'fog')";
    check(
        "seattle-weather.csv",
        warm_and_wet,
        "precipitation",
        ["1461", "102", "0", "32.5", "239.5"],
    );
    let one_year = "date between '2014-01-01' and '2014-12-31' and temp_min < wind";
    check("seattle-weather.csv", one_year, "temp_min", ["1461", "58", "-6", "7.2", "67.5"]);
}

#[test]
fn airports() {
    let expected = ["3376", "957", "-160.5176944", "-67.01269444", "-91168.19799562"];
    check("airports.csv", "state <> 'TX' and name like '%Muni%'", "longitude", expected);
    let expected = ["3376", "13", "7.367222", "48.415769", "422.36957289"];
    check("airports.csv", "iata = '0E8' or city is null", "latitude", expected);
}

#[test]
fn bird_strikes() {
    let fast_and_big = r#"not "Speed IAS in knots" < 150 and "Wildlife Size" >= 'Medium'"#;
    check(
        "birdstrikes.csv",
        fast_and_big,
        "Cost Total $",
        ["10000", "2845", "0", "686031", "2604126"],
    );
}
