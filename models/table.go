package models

// Table holds a figure for each pair of classes, as table[from][to]. Row and column 0 stand for no data and stay zero.
type Table[T int | float64] [][]T

// NewTable returns a table of zeros for a legend of the given length.
func NewTable[T int | float64](classes int) Table[T] {
	table := make(Table[T], classes+1)
	for i := range table {
		table[i] = make([]T, classes+1)
	}
	return table
}

// From is the sum of a class's row.
func (t Table[T]) From(class int) T {
	var sum T
	for _, n := range t[class] {
		sum += n
	}
	return sum
}

// To is the sum of a class's column.
func (t Table[T]) To(class int) T {
	var sum T
	for _, row := range t {
		sum += row[class]
	}
	return sum
}

// Lost is the sum of a class's row, less what stays.
func (t Table[T]) Lost(class int) T { return t.From(class) - t[class][class] }

// Between is the sum of all that goes from one set of classes to another.
func (t Table[T]) Between(from, to ClassSet) (sum T) {
	t.EachChange(func(was, is int, amount T) {
		if from.Has(was) && to.Has(is) {
			sum += amount
		}
	})
	return sum
}

// Changed is the sum of everything off the diagonal.
func (t Table[T]) Changed() T {
	var sum T
	for class := range t {
		sum += t.Lost(class)
	}
	return sum
}

// Total is the sum of the whole table.
func (t Table[T]) Total() T {
	var sum T
	for class := range t {
		sum += t.From(class)
	}
	return sum
}

// EachChange visits the figures off the diagonal that are above zero.
func (t Table[T]) EachChange(visit func(from, to int, amount T)) {
	for from, row := range t {
		for to, amount := range row {
			if amount > 0 && to != from {
				visit(from, to, amount)
			}
		}
	}
}

func (t Table[T]) dropNoData() Table[T] {
	for class := range t {
		t[0][class], t[class][0] = 0, 0
	}
	return t
}

// CrossTabulate counts the cells that are valid on both maps, by their class on each.
func CrossTabulate(before, after []uint8, classes int) Table[int] {
	table := NewTable[int](classes)
	eachRun(before, after, func(from, to uint8, cells int) { table[from][to] += cells })
	return table.dropNoData()
}

// CrossHectares is CrossTabulate in true hectares.
func (g Grid) CrossHectares(before, after []uint8, classes int) Table[float64] {
	table := NewTable[float64](classes)
	g.EachSpan(func(first, end int, hectares float64) {
		eachRun(before[first:end], after[first:end], func(from, to uint8, cells int) {
			table[from][to] += float64(cells) * hectares
		})
	})
	return table.dropNoData()
}

// Count returns the number of cells of each class, indexed by class number.
func Count(cells []uint8, classes int) []int {
	return CrossTabulate(cells, cells, classes).diagonal()
}

// ClassHectares returns the true area of each class, indexed by class number.
func (g Grid) ClassHectares(cells []uint8, classes int) []float64 {
	return g.CrossHectares(cells, cells, classes).diagonal()
}

func (t Table[T]) diagonal() []T {
	diagonal := make([]T, len(t))
	for class := range t {
		diagonal[class] = t[class][class]
	}
	return diagonal
}
