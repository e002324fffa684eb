package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Scalar;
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
        return plan.schedule().representation() == Representation.PLANES
                ? new ViewKernel(Scalar.UCHAR, planes.size())
                : new ViewKernel(planes.get(0).element(), 0);
    }

    /** The cells of a row that it reads at once. */
    public int chunk() {
        return Layout.LANES * (bits == 0 ? 1 : Byte.SIZE);
    }

    public String source() {
        Code code = new Code();
        if (element == Scalar.DOUBLE) {
            code.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
        }
        code.line("#define VECTOR " + element.of(Layout.LANES)).line("#define BITS " + bits);
        for (Result result : Result.values()) {
            code.line("#define " + result + " " + result.ordinal());
        }
        return code + Code.resource(ViewKernel.class, "view.cl");
    }
}
