package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import java.util.List;

/**
 * The kernel that reduces a field to a picture's resolution. It depends only on how the field is stored, and is built
 * apart from the program's kernels, so a run that shows nothing never compiles it.
 *
 * @param bits the field's bit planes, or 0 for an array
 */
public record ViewKernel(Scalar element, int bits) {
    public static final String NAME = "vitro_view";

    /** What the kernel stores for a pixel. */
    public enum Result {
        POOLED,
        GREATEST,
        /** The least, the greatest and the sum, for a pixel that other blocks may have a part of. */
        PARTS
    }

    /** For a field that is stored. */
    public static ViewKernel of(Plan plan, int field) {
        List<Plane> planes = plan.layout().planesOf(field);
        return planes.get(0).representation() == Representation.PLANES
                ? new ViewKernel(Scalar.UCHAR, planes.size())
                : new ViewKernel(planes.get(0).element(), 0);
    }

    /** The cells of a row that it reads at once. */
    public int chunk() {
        return Layout.LANES * (bits == 0 ? 1 : Byte.SIZE);
    }

    public String source() {
        TranslationUnit unit = new TranslationUnit();
        unit.define("VECTOR", C.type(element.of(Layout.LANES)));
        unit.define("BITS", bits);
        for (Result result : Result.values()) {
            unit.define(result.name(), result.ordinal());
        }
        unit.include(ViewKernel.class, "view.cl");
        return unit.source();
    }
}
