package dev.vitro.runtime.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Census;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.util.List;

/** All that a plan needs to know of the input. With it, other ranks and resumed runs reach the same plan unaided. */
public record Survey(List<Constant.Name> names, List<Integer> arities, List<Census> census) {
    public static Survey readFrom(Unpacker in) {
        return new Survey(
                in.list(each -> new Constant.Name(each.text())),
                in.list(each -> (int) each.number()),
                in.list(table -> new Census(
                        table.number(), table.list(each -> new Domain(range(each), each.truth(), range(each))))));
    }

    public Packer writeTo(Packer out) {
        return out.list(names, name -> out.text(name.text()))
                .numbers(arities)
                .list(
                        census,
                        table -> out.number(table.terms())
                                .list(
                                        table.columns(),
                                        column -> out.number(column.integers().least())
                                                .number(column.integers().most())
                                                .truth(column.reals())
                                                .number(column.names().least())
                                                .number(column.names().most())));
    }

    private static Range range(Unpacker in) {
        return new Range(in.number(), in.number());
    }
}
