package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Domain;
import java.util.List;

/**
 * A copy of a table's rows, in which those of a bucket lie together. In its keys, variable k stands for column k.
 *
 * @param bucketKey chooses a row's bucket
 * @param sortKey orders the rows of a bucket, by its hash
 * @param growing whether rows are added to it; it then has no sort key
 */
public record Index(int table, List<Expr> bucketKey, List<Expr> sortKey, boolean growing) {
    /** At most how many values the bucket key has, if they are consecutive; else infinity. */
    public double span(Schema schema) {
        Domain domain = Domain.of(
                bucketKey.get(0),
                column -> schema.format(table).columns().get(column.index()),
                schema.plan().names());
        return bucketKey.size() > 1 || domain.isMixed() ? Double.POSITIVE_INFINITY : domain.size();
    }
}
