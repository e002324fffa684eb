package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.X;

import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Tiling;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cells in global memory, reached through a pointer to each row. The pointers are set before the loop along the row. */
class RowPointers implements CellAccess {
    /** A pointer to element 0 of a plane's row, from a position in the row. */
    interface Rows {
        CExpr of(Plane plane, List<CExpr> position);
    }

    private final Tiling tiling;
    private final Variable index;
    private final Rows source;
    private final Rows target;
    private final Map<String, Variable> pointers = new HashMap<>();
    private final Block declarations = new Block();

    RowPointers(Tiling tiling, Variable index, Rows source, Rows target) {
        this.tiling = tiling;
        this.index = index;
        this.source = source;
        this.target = target;
    }

    @Override
    public CExpr old(Plane plane, List<Integer> offset) {
        CExpr first = plane.representation() == tiling.representation() ? index : X;
        return pointer(plane, offset, "_at", source).at(first.plus(offset.get(0)));
    }

    @Override
    public void store(Body body, Plane plane, int row, CExpr value) {
        body.code.store(
                pointer(plane, tiling.offsetOfRow(row), "_to", target)
                        .at(index)
                        .vector(value.type().lanes()),
                value);
    }

    /** Of the pointers that have been asked for. */
    Block declarations() {
        return declarations;
    }

    private Variable pointer(Plane plane, List<Integer> offset, String role, Rows rows) {
        StringBuilder name = new StringBuilder(plane.name() + role);
        for (int along : offset.subList(1, offset.size())) {
            name.append(along < 0 ? "_m" : "_").append(Math.abs(along));
        }
        return pointers.computeIfAbsent(
                name.toString(), own -> declarations.let(own, rows.of(plane, GridFrame.position(offset))));
    }
}
