package dev.vitro.kernels.ir;

import java.util.List;

/** A generated function, for other generated code to call. */
public record CFunction(CType result, String name, List<Variable> parameters) {
    public CExpr call(CExpr... arguments) {
        return call(List.of(arguments));
    }

    public CExpr call(List<? extends CExpr> arguments) {
        for (int i = 0; i < Math.max(parameters.size(), arguments.size()); i++) {
            if (parameters.size() != arguments.size()
                    || !parameters.get(i).type().accepts(arguments.get(i).type())) {
                throw new IllegalArgumentException("wrong arguments for " + name + parameters);
            }
        }
        return C.call(result, name, arguments);
    }
}
