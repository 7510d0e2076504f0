from tests.support.pages import ANNUAL, p, read, table


def names(rows, span=1):
    heads = f"{span}* | Year Ended December 31, 2024\n"
    document = read(ANNUAL, p("(In millions)"), table(heads + rows))
    return [(fact.group, fact.label) for fact in document.facts]


def test_a_group_ends_with_its_total():
    rows = "Net sales:\nSaws | $8\nTotal net sales | 9\n"
    rows += "Cost of sales:\nSaws | 5\n| 6\nGross profit | 3"
    assert names(rows) == [
        ("Net sales", "Saws"),
        ("Net sales", "Total net sales"),
        ("Cost of sales", "Saws"),
        ("Cost of sales", "Total"),
        ("", "Gross profit"),
    ]


def test_a_segments_name_holds_past_a_total_within_it():
    rows = "Europe:\nTotal revenue | $8\nOperating income | 2\nAsia:\nOperating income | 1"
    assert names(rows)[1:] == [("Europe", "Operating income"), ("Asia", "Operating income")]


def test_indents_nest_groups():
    rows = "Tools:\n>Hand:\n>>Saws | $8\n>Power | 3\nCorporate | 1"
    assert names(rows) == [("Tools › Hand", "Saws"), ("Tools", "Power"), ("", "Corporate")]


def test_a_percentage_row_is_of_the_row_above():
    assert names("Research | $8\n% of net sales | 7%")[1] == ("Research", "% of net sales")


def test_a_label_may_run_over_two_lines_and_loses_its_footnote_marks():
    assert names("Income before taxes and\nequity in affiliates (1) | $8") == [
        ("", "Income before taxes and equity in affiliates")
    ]


def test_a_name_in_a_first_column_of_labels_holds_for_the_rows_below():
    rows = "Saws | United States | $8\n| International | 3\nPlanes | United States | 2"
    assert names(rows, span=2) == [
        ("Saws", "United States"),
        ("Saws", "International"),
        ("Planes", "United States"),
    ]


def test_an_indented_margin_is_of_the_row_above():
    assert names("Software | $8\n>Gross margin | 80%")[1] == ("Software", "Gross margin")
