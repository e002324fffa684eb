package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.Operand;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The rows, indexes and hash tables that a kernel of joins uses, with the parameters that the host binds to each. */
public final class JoinInputs {
    public record Rows(Variable rows, Variable count) {}

    /** By table. */
    public final Map<Integer, Rows> rows = new TreeMap<>();

    public final Map<Index, IndexCode> indexes = new LinkedHashMap<>();

    /** By table, the declared relations that it looks into or adds to. */
    public final Map<Integer, HashTableCode> hashTables = new TreeMap<>();

    final Schema schema;
    final TranslationUnit code;
    private int functions;

    JoinInputs(Schema schema, List<Join> joins) {
        this.schema = schema;
        code = schema.unit();
        for (Join join : joins) {
            for (Join.Access access : join.accesses()) {
                int table = access.table();
                if (access instanceof Join.Lookup lookup) {
                    indexes.putIfAbsent(lookup.index(), new IndexCode(schema, lookup.index(), "_" + indexes.size()));
                } else if (access instanceof Join.Member) {
                    addIfDeclared(table);
                } else {
                    addRows(table);
                }
            }
            JoinKernel.targets(join.reaction()).forEach(this::addIfDeclared);
        }
    }

    void addRows(int table) {
        String suffix = "_" + rows.size();
        rows.putIfAbsent(
                table, new Rows(new Variable("rows" + suffix, INT.global()), new Variable("count" + suffix, INT)));
    }

    List<Variable> parameters() {
        List<Variable> all = new ArrayList<>();
        rows.values().forEach(each -> all.addAll(List.of(each.rows, each.count)));
        indexes.values().forEach(index -> all.addAll(index.parameters()));
        hashTables.values().forEach(table -> all.addAll(table.parameters()));
        return all;
    }

    /** @param parts those of the pattern that is sought. A member is one candidate, whose row is not to be read. */
    Candidates find(Join.Access access, List<Expr> parts, Expressions variables) {
        Block out = code.body();
        if (access instanceof Join.Lookup lookup) {
            return indexes.get(lookup.index()).find(out, lookup, variables);
        } else if (access instanceof Join.Member) {
            HashTableCode set = hashTables.get(access.table());
            CExpr held = set.holds(out, parts.stream().map(variables::value).toList());
            return new Candidates(set.slots, C.of(0), held.to(INT), words -> C.FALSE);
        }
        Rows all = rows.get(access.table());
        return new Candidates(all.rows, C.of(0), all.count, words -> C.FALSE);
    }

    /** Binds a pattern's new variables to a row, and rejects one that differs from what is known. */
    void match(int table, List<Expr> parts, List<CExpr> words, Expressions variables, Runnable reject) {
        for (int column = 0; column < parts.size(); column++) {
            Operand cell = schema.format(table).read(column, words);
            Expr part = parts.get(column);
            if (part instanceof Expr.Variable variable && !variables.variables().containsKey(variable)) {
                variables.declare(code.body(), variable, cell);
            } else if (!part.equals(Expr.ANY) && !cell.equals(variables.value(part))) {
                code.body().when(cell.differsFrom(variables.value(part)), reject);
            }
        }
    }

    /** The call of a new function. The pattern's parts are computed before it, so that their faults are the test's. */
    CExpr presence(Pattern pattern, Join.Access access, Expressions outer) {
        Expressions inner = schema.expressions();
        List<Variable> parameters = new ArrayList<>(parameters());
        List<CExpr> arguments = new ArrayList<>(parameters);
        Map<Expr, Expr> given = new HashMap<>();
        for (Expr part : pattern.parts()) {
            if (!(part instanceof Constant || part.equals(Expr.ANY) || given.containsKey(part))) {
                Operand value = outer.value(part);
                Variable parameter = new Variable("part", value.code().type());
                Expr.Variable stand = Table.column(given.size());
                given.put(part, stand);
                inner.bind(stand, new Operand(value.domain(), parameter));
                parameters.add(parameter);
                arguments.add(value.code());
            }
        }
        UnaryOperator<List<Expr>> passed = parts ->
                parts.stream().map(part -> given.getOrDefault(part, part)).toList();
        Join.Access own = access instanceof Join.Lookup lookup
                ? new Join.Lookup(lookup.index(), passed.apply(lookup.bucketKey()), passed.apply(lookup.sortKey()))
                : access;
        code.comment(pattern.toString());
        return code.inline(
                        BOOL,
                        "is_present_" + functions++,
                        parameters,
                        () -> writePresence(own, passed.apply(pattern.parts()), inner))
                .call(arguments);
    }

    private void writePresence(Join.Access access, List<Expr> parts, Expressions variables) {
        Block out = code.body();
        Candidates candidates = find(access, parts, variables);
        out.count("row", candidates.begin(), candidates.end(), row -> {
            if (!(access instanceof Join.Member)) {
                List<CExpr> words = schema.format(access.table()).load(out, candidates.rows(), row);
                out.when(candidates.isPast().apply(words), out::breakLoop);
                match(access.table(), parts, words, variables, out::continueLoop);
            }
            out.returns(C.TRUE);
        });
        out.returns(C.FALSE);
    }

    private void addIfDeclared(int table) {
        schema.declared(table)
                .ifPresent(keying ->
                        hashTables.putIfAbsent(table, new HashTableCode(schema, keying, "_" + hashTables.size())));
    }
}
