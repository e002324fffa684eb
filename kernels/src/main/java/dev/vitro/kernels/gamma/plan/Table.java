package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import java.util.List;

/**
 * The storage of terms of one shape.
 *
 * @param indexes for each hash index its key, in which variable k stands for column k
 * @param summarised the columns whose least and greatest values are kept for runs of rows
 * @param order the columns by which sorting the rows makes those summaries tight
 */
public record Table(
        int number,
        Catalog.Shape shape,
        List<Domain> columns,
        List<List<Expr>> indexes,
        List<Integer> summarised,
        List<Integer> order) {

    public static Expr.Variable column(int column) {
        return new Expr.Variable(column, "c" + column);
    }
}
