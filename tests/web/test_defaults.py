from explorer.web.defaults import Fold, folds

STORED = """spec:
  ports:
  - protocol: TCP
    port: 80
    targetPort: 80
  ipFamilies:
  - IPv4
  strategy:
    type: RollingUpdate
  selector: {}"""
LINES = STORED.splitlines()


def test_neighbours_and_all_that_is_below_them_fold_as_one():
    assert folds(LINES, [5, 6, 8, 9]) == [Fold(5, 9, 4)]


def test_a_line_that_opens_an_item_stays():
    assert folds(LINES, [3, 5]) == [Fold(5, 5, 1)]
