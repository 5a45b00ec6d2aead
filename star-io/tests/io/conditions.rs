//! Conditions and aggregates with answers worked out by hand.

use super::*;

const SHOP: &str = "\
item,price,stock,fresh,since,code
rope,12.50,4,true,2024-02-29,007
lamp,-0.1,,false,2023-12-31,07
tent,NA,0,,2024-03-01,0E8
50% off,3,3,yes,,120
";

#[test]
fn each_form_selects_its_rows() {
    let cases: &[(&str, &[usize])] = &[
        ("price>-0.1", &[0, 3]),
        ("price<-.09", &[1]),
        ("price = 1.25e1", &[0]),
        ("price != 3.", &[0, 1]),
        ("price = '12.5'", &[0]),
        ("(price) > (3)", &[0]),
        ("price <= -0.1000000000000000000000000001", &[]),
        ("price < 1e999999 and price > -1e999999", &[0, 1, 3]),
        ("stock > 1e-999999", &[0, 3]),
        ("3 in (price, stock)", &[3]),
        ("stock not in (4, null)", &[]),
        ("not not fresh", &[0, 3]),
        ("fresh is not true", &[1, 2]),
        ("(price > 0) is false", &[1]),
        ("fresh = 0 or fresh = 'maybe'", &[1]),
        ("since > date '2024-02-28'", &[0, 2]),
        ("since like '2024-0_-%'", &[0, 2]),
        ("ITEM ilike 'R%E'", &[0]),
        ("item like '%!%%' escape '!'", &[3]),
        ("column1 between 'l' and 's'", &[0, 1]),
        ("code = '007'", &[0]),
        ("code = 7", &[0, 1]),
        ("code in ('0E9', 120)", &[3]),
        ("1 = 1.0 and -2 < -1.5 and 'a' < 'b' and null is null", &[0, 1, 2, 3]),
    ];
    for (condition, rows) in cases {
        assert_eq!(matches(SHOP, condition).unwrap(), *rows, "{condition}");
    }
}

#[test]
fn sql_keywords_can_name_columns() {
    let table = "date,user,interval,select,Größe\n1,2,3,4,5\n";
    let condition = "date = 1 and user = 2 and interval = 3 and select = 4 and größe = 5";
    assert_eq!(matches(table, condition).unwrap(), [0]);
}

#[test]
fn a_condition_that_does_not_fit_says_why() {
    let cases: &[(&str, &[&str])] = &[
        ("cost > 1", &["no column 'cost'", "'price'"]),
        ("price = 'dear'", &["holds numbers", "'dear'"]),
        ("item > 3", &["line 2", "'rope'"]),
        ("since > '2024-02-30'", &["holds dates"]),
        ("since > 2024-01-01", &["'single quotes'"]),
        ("price < since", &["holds numbers", "holds dates"]),
        ("stock", &["true or false"]),
        ("price >", &["found the end"]),
        ("(price > 1", &["expected ')'"]),
        ("price > 1; drop", &["character 10"]),
        ("item = 'rope", &["Unterminated"]),
        ("unit price > 1", &["\"double quotes\""]),
        ("'price' > 1", &["\"double quotes\""]),
    ];
    for (condition, words) in cases {
        assert_refused(matches(SHOP, condition), words);
    }
    assert_refused(matches("a,a\n1,2\n", "a = 1"), &["several", "column2"]);
}

fn summary(table: &str, column: &str) -> String {
    let answer = csv(table, &Query::default().min(column).max(column).sum(column)).unwrap();
    answer.lines().nth(1).unwrap().to_owned()
}

#[test]
fn aggregates_are_exact_at_any_size() {
    assert_eq!(summary("x\n0.1\n0.2\n", "x"), "2,2,0.1,0.2,0.3");
    assert_eq!(summary("x\n1e300\n1e-300\n-1e300\n", "x"), "3,3,-1e300,1e300,1e-300");
    assert_eq!(
        summary("x\n-9223372036854775808\n18446744073709551615\n", "x"),
        "2,2,-9223372036854775808,18446744073709551615,9223372036854775807"
    );
    assert_refused(matches("x\n1e600\n1e-600\n", "x > 0"), &["'x'", "1201 digits"]);
}

#[test]
fn tables_without_values_give_nulls() {
    assert_eq!(summary("x,y\n", "x"), "0,0,,,");
    assert_eq!(summary("x,y\n,1\nNULL,2\n", "x"), "2,2,,,");
    assert_eq!(summary("x\n0\n0.0\n", "x"), "2,2,0,0,0");
    assert_eq!(
        matches("x,y\n,1\n", "x = 'a' or not x > 1 or x like '%' or x = y").unwrap(),
        [0; 0]
    );
}

#[test]
fn rows_and_codes_print_as_written() {
    let table = "zip,n,note\n00501,1e3,\"a, \"\"b\"\"\"\n10001,12.50,NA\n";
    assert_eq!(csv(table, &Query::default()).unwrap(), table);
    assert!(csv(table, &Query::default().min("zip")).unwrap().ends_with(",00501\n"));
}

#[test]
fn json_rows_are_typed() {
    let table = table_with(SHOP, &ReadOptions::default()).unwrap();
    let answer = Query::default().top(1, "since").sum("price").run(&Device::cpu(), &table).unwrap();
    let mut out = Vec::new();
    answer.write_json(&mut out).unwrap();
    let expected = concat!(
        r#"{"rows":4,"count":4,"sum":{"price":15.4},"top":[{"item":"tent","price":null,"stock":0,"#,
        r#""fresh":null,"since":"2024-03-01","code":"0E8"}],"device":"cpu","notes":[]}"#
    );
    assert_eq!(String::from_utf8(out).unwrap().trim_end(), expected);
}
