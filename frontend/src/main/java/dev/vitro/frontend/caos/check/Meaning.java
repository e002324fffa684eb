package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import java.util.Collections;
import java.util.List;

/** What a name stands for. */
sealed interface Meaning {
    /** How a message describes it. */
    String kind();

    /** A constant, an enum value, a direction or a parameter. */
    record Fixed(String kind, Expr value) implements Meaning {}

    record Time(Expr value) implements Meaning {
        @Override
        public String kind() {
            return "built in";
        }
    }

    record Axis(int index) implements Meaning {
        @Override
        public String kind() {
            return "an axis";
        }
    }

    record Variable(String kind, Symbol.Variable symbol, boolean assignable) implements Meaning {}

    record Global(Symbol.Global symbol) implements Meaning {
        @Override
        public String kind() {
            return "a global";
        }
    }

    record Table(Symbol.Table symbol) implements Meaning {
        @Override
        public String kind() {
            return "a constant table";
        }
    }

    record Dataset(Symbol.Dataset symbol) implements Meaning {
        @Override
        public String kind() {
            return "a table from a file";
        }
    }

    record Derived(Symbol.Derived symbol) implements Meaning {
        @Override
        public String kind() {
            return "a `let`";
        }
    }

    record EnumType(Type.Enumeration type) implements Meaning {
        @Override
        public String kind() {
            return "a type";
        }
    }

    record AgentKind(Symbol.Kind symbol) implements Meaning {
        @Override
        public String kind() {
            return "a kind of agent";
        }
    }

    record Agent(Symbol.Agent symbol) implements Meaning {
        @Override
        public String kind() {
            return "an agent";
        }
    }

    sealed interface Callable extends Meaning {
        List<Type> arguments();

        @Override
        default String kind() {
            return "a function";
        }
    }

    record Routine(Symbol.Routine symbol) implements Callable {
        @Override
        public List<Type> arguments() {
            return symbol.arguments().stream().map(Symbol.Local::type).toList();
        }
    }

    record Linked(Symbol.Linked symbol) implements Callable {
        @Override
        public List<Type> arguments() {
            return symbol.arguments();
        }
    }

    /** The types are those for which the function has been declared. */
    record Maths(MathFunction function, List<Type> types) implements Callable {
        @Override
        public List<Type> arguments() {
            return Collections.nCopies(function.arity(), types.get(0));
        }
    }

    /** A name whose declaration has an error, so that its uses are not blamed too. */
    record Invalid() implements Meaning {
        @Override
        public String kind() {
            return "declared";
        }
    }
}
