package dev.vitro.kernels.ir;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * One OpenCL program under construction. Its text has three parts, each in the order in which it was added: a heading
 * of comments and constants, then the {@code .cl} files, of which {@code common.cl} is the first, then the generated
 * code. So a writer may ask for a constant or a file when it finds that it needs one.
 */
public final class TranslationUnit {
    private final StringBuilder heading = new StringBuilder();
    private final StringBuilder files = new StringBuilder();
    private final StringBuilder generated = new StringBuilder();
    private final NameScope globals = new NameScope(null);
    private final Set<String> included = new HashSet<>();
    private final Set<String> structs = new HashSet<>();
    private final Block body = new Block();
    private final Set<String> macros = new LinkedHashSet<>();
    private String nextComment = "";

    public TranslationUnit() {
        include(TranslationUnit.class, "common.cl");
    }

    /** Where the statements of the function that is being defined go. */
    public Block body() {
        return body;
    }

    /** A comment at the top. It may be any text, a user's too. */
    public void heading(String text) {
        heading.append(Printer.comment(text)).append('\n');
    }

    /** Any text, a user's too, as one line of comment. */
    public static String asComment(String text) {
        return Printer.comment(text);
    }

    /** A constant for the {@code .cl} files, which their preprocessor can test if it is an int. */
    public CExpr define(String name, CExpr value) {
        macros.add(name);
        heading.append("#define " + name + " " + value.accept(new Printer(globals)) + "\n");
        return C.named(value.type(), name);
    }

    public CExpr define(String name, int value) {
        return define(name, C.of(value));
    }

    public CExpr define(String name, boolean value) {
        return define(name, value ? 1 : 0);
    }

    /** Adds a {@code .cl} file that lies beside a class, unless it is there already. */
    public void include(Class<?> owner, String file) {
        include(owner, file, 1);
    }

    /** The same for a file that is written for any number of lanes, with {@code $N} after the names of its types. */
    public void include(Class<?> owner, String file, int lanes) {
        if (included.add(owner.getPackageName() + file + lanes)) {
            try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(file), file)) {
                String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
                files.append('\n').append(text.replace("$N", lanes > 1 ? Integer.toString(lanes) : ""));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A comment before the next function. It may be any text, a user's too. */
    public void comment(String text) {
        nextComment += Printer.comment(text) + "\n";
    }

    /** An array in constant memory, of which a device may have as little as 64 KiB. */
    public Variable table(String name, CType element, List<? extends CExpr> entries) {
        Variable table = new Variable(name, new CType.Array(CType.Space.CONSTANT, element, entries.size()));
        CStmt.Declare declare = new CStmt.Declare(table, Optional.of(C.compound(table.type(), entries)));
        generated.append(new Printer(globals).declare(declare)).append("\n\n");
        return table;
    }

    /** Defines a function that is always inlined, with what {@code statements} adds to the {@link #body}. */
    public CFunction inline(CType result, String name, List<Variable> parameters, Runnable statements) {
        return function("INLINE ", new CFunction(result, name, parameters), statements);
    }

    /** The same for one that the driver may leave a call. */
    public CFunction function(CType result, String name, List<Variable> parameters, Runnable statements) {
        return function("static ", new CFunction(result, name, parameters), statements);
    }

    /** The same for one that is declared with a macro, which says whether it is inlined. */
    public CFunction function(String macro, CType result, String name, List<Variable> parameters, Runnable statements) {
        return function(macro + " ", new CFunction(result, name, parameters), statements);
    }

    /** Defines a kernel that runs in groups of any size. */
    public void kernel(String name, Signature signature, Runnable statements) {
        kernel("kernel ", name, signature, statements);
    }

    /** Defines a kernel that runs in groups of one size. */
    public void kernel(String name, Signature signature, int groupSize, Runnable statements) {
        kernel("__attribute__((reqd_work_group_size(" + groupSize + ", 1, 1)))\nkernel ", name, signature, statements);
    }

    /**
     * Makes {@link ChainedKernels} of those with these names that have been defined, numbered by their places in the list. All of
     * the program's kernels must run in groups of one, and it must have {@code lockstep.cl}.
     */
    public void chain(List<String> names) {
        // Only a kernel may declare local memory, and a group of one has no need of it.
        define("local", C.named(CType.VOID, "private"));
        define("CHAIN_NUMBER", ChainedKernels.NUMBER);
        define("CHAIN_ITEMS", ChainedKernels.ITEMS);
        define("CHAIN_LENGTH", ChainedKernels.LENGTH);
        define("CHAIN_JOINS", ChainedKernels.JOINS);
        define("CHAIN_HEADER", ChainedKernels.HEADER);
        define("CHAIN_FILL", ChainedKernels.FILL);
        define("CHAIN_COUNTERS", ChainedKernels.COUNTERS);
        include(TranslationUnit.class, "chain.cl");
        ChainedKernels chain = new ChainedKernels();
        for (int number = 0; number < names.size(); number++) {
            chain.add(number, names.get(number), files);
            chain.add(number, names.get(number), generated);
        }
        generated.append(chain.dispatcher());
    }

    /** Declares a function that {@link #function} defines later. */
    public CFunction prototype(CFunction function) {
        generated.append("static " + head(function, new Printer(new NameScope(globals))) + ";\n\n");
        return function;
    }

    /** Adds a user's own OpenCL, which the driver's messages call by this name. No macro before it applies from here on. */
    public void userFile(String name, String text) {
        Pattern.compile("#define (\\w+)").matcher(files).results().forEach(macro -> macros.add(macro.group(1)));
        macros.forEach(macro -> generated.append("#undef " + macro + "\n"));
        generated.append("#line 1 \"" + name + "\"\n" + text.replace("\uFEFF", "") + "\n\n#line 1 \"generated\"\n");
    }

    public String source() {
        return heading + "" + files + "\n" + generated;
    }

    private void kernel(String qualifiers, String name, Signature signature, Runnable statements) {
        Variable numbers = new Variable("numbers", new CType.Named(signature.name() + "_numbers"));
        List<Variable> parameters = new ArrayList<>(signature.buffers());
        if (!signature.numbers().isEmpty()) {
            parameters.add(numbers);
            defineStruct(numbers.type(), signature.numbers());
        }
        function(qualifiers, new CFunction(CType.VOID, name, parameters), () -> {
            signature.numbers().forEach(number -> body.let(number, numbers.member(number)));
            statements.run();
        });
    }

    private void defineStruct(CType type, List<Variable> members) {
        if (structs.add(Printer.spelling(type))) {
            files.append("\ntypedef struct {\n");
            members.forEach(
                    member -> files.append("  " + Printer.spelling(member.type()) + " " + member.name() + ";\n"));
            files.append("} " + Printer.spelling(type) + ";\n");
        }
    }

    private static String head(CFunction function, Printer printer) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        function.parameters().forEach(parameter -> parameters.add(printer.declarator(parameter)));
        return Printer.spelling(function.result()) + " " + function.name() + parameters;
    }

    /** The statements may define other functions, which then come first. */
    private CFunction function(String qualifiers, CFunction function, Runnable statements) {
        String comment = nextComment;
        nextComment = "";
        List<CStmt> kept = UnusedVariables.droppedFrom(body.nested(statements));
        Printer printer = new Printer(new NameScope(globals));
        generated.append(comment + qualifiers + head(function, printer) + " " + printer.block(kept) + "\n\n");
        globals.declare(new Variable(function.name(), CType.VOID));
        return function;
    }
}
