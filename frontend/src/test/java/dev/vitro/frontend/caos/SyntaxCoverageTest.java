package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.CaosSyntax;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.source.Source;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A new kind of syntax node fails here until the sample uses it and the checker takes it. */
class SyntaxCoverageTest {
    @Test
    void theCheckerTakesEveryKindOfNode() throws ReflectiveOperationException {
        String sample = Samples.resource("everything.caos");
        Set<Class<?>> used = new HashSet<>();
        collect(CaosSyntax.parse(new Source("p.caos", sample)), used);

        assertThat(Samples.diagnostics(sample)).isEmpty();
        assertThat(Stream.of(Item.class, Statement.class, Expression.class, Binding.Members.class)
                        .flatMap(SyntaxCoverageTest::records)
                        .filter(kind -> !used.contains(kind)))
                .as("unused, apart from the node that stands for a mistake")
                .containsExactly(Statement.Unbraced.class);
    }

    private static Stream<Class<?>> records(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type)
                : Stream.of(type.getPermittedSubclasses()).flatMap(SyntaxCoverageTest::records);
    }

    private static void collect(Object node, Set<Class<?>> used) throws ReflectiveOperationException {
        if (node instanceof Optional<?> optional) {
            collect(optional.stream().toList(), used);
        } else if (node instanceof List<?> list) {
            for (Object element : list) {
                collect(element, used);
            }
        } else if (node instanceof Record) {
            used.add(node.getClass());
            for (RecordComponent component : node.getClass().getRecordComponents()) {
                collect(component.getAccessor().invoke(node), used);
            }
        }
    }
}
