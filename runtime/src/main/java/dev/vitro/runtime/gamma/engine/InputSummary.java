package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.gamma.plan.TableStatistics;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** All that a plan needs to know of the input. With it, other ranks and resumed runs reach the same plan unaided. */
public record InputSummary(List<Constant.Name> names, List<Integer> arities, List<TableStatistics> census) {
    public static InputSummary readFrom(Unpacker in) {
        return new InputSummary(
                in.list(each -> new Constant.Name(each.text())),
                in.list(each -> (int) each.number()),
                in.list(InputSummary::readCensus));
    }

    public Packer writeTo(Packer out) {
        return out.list(names, name -> out.text(name.text())).numbers(arities).list(census, each -> write(each, out));
    }

    /** Collective: the summary of rank 0. */
    InputSummary ofFirst(Communicator ranks) {
        if (ranks.size() == 1) {
            return this;
        }
        ByteBuffer bytes = ranks.broadcast(writeTo(new Packer()).bytes());
        return ranks.isFirst() ? this : readFrom(new Unpacker(bytes));
    }

    /** Collective: all ranks' terms, given lists of the same length that count each one's own. */
    static List<TableStatistics> total(List<TableStatistics> own, Communicator ranks) {
        Packer out = new Packer();
        return ranks.allGather(out.list(own, each -> write(each, out)).bytes()).stream()
                .map(bytes -> new Unpacker(bytes).list(InputSummary::readCensus))
                .reduce((a, b) -> IntStream.range(0, a.size())
                        .mapToObj(table -> a.get(table).plus(b.get(table)))
                        .toList())
                .orElseThrow();
    }

    private static void write(TableStatistics census, Packer out) {
        out.number(census.terms())
                .list(
                        census.columns(),
                        column -> out.number(column.integers().least())
                                .number(column.integers().most())
                                .truth(column.reals())
                                .number(column.names().least())
                                .number(column.names().most()));
    }

    private static TableStatistics readCensus(Unpacker in) {
        return new TableStatistics(in.number(), in.list(each -> new Domain(range(each), each.truth(), range(each))));
    }

    private static Range range(Unpacker in) {
        return new Range(in.number(), in.number());
    }
}
