package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The storage of terms of one shape.
 *
 * @param indexes for each hash index its key, in which variable k stands for column k
 * @param summarised the columns whose least and greatest values are kept for runs of rows
 * @param order the columns by which sorting the rows makes those summaries tight
 * @param declaration says which of its terms share a key, of which it holds only one
 */
public record Table(
        int number,
        Catalog.Shape shape,
        List<Domain> columns,
        List<List<Expr>> indexes,
        List<Integer> summarised,
        List<Integer> order,
        Optional<Declaration> declaration) {

    public static Expr.Variable column(int column) {
        return new Expr.Variable(column, "c" + column);
    }

    /** The columns that tell a declared relation's terms apart. */
    public List<Integer> keyColumns() {
        return keyColumns(declaration.orElseThrow(), shape);
    }

    /** Whether it holds only the best value of its last column for each key. */
    public boolean keepsBest() {
        return declaration.isPresent() && keyColumns().size() < columns.size();
    }

    /** The index in which a term is sought when these of its columns are known. */
    public int indexOn(Collection<Integer> known) {
        return indexes.indexOf(key(known, columns));
    }

    static List<Integer> keyColumns(Declaration declaration, Catalog.Shape shape) {
        return IntStream.range(0, declaration.keyParts(shape.arity())).boxed().toList();
    }

    /** In the order of {@link Conditions#equalities}, so that a join can share it. */
    static List<Expr> key(Collection<Integer> known, List<Domain> columns) {
        List<Expr> key = known.stream()
                .filter(column -> columns.get(column).width() > 0)
                .<Expr>map(Table::column)
                .sorted(Comparator.comparing(Expr::toString))
                .toList();
        return key.isEmpty() ? List.of(new Constant.Int(0)) : key;
    }
}
