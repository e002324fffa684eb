package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.ir.CExpr;
import java.util.List;
import java.util.function.Function;

/**
 * The rows that a search must look at.
 *
 * @param isPast given a row's words, whether neither it nor a later one can match
 */
record Candidates(CExpr rows, CExpr begin, CExpr end, Function<List<CExpr>, CExpr> isPast) {
    CExpr count() {
        return end.minus(begin);
    }
}
