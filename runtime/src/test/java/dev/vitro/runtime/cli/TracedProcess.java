package dev.vitro.runtime.cli;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Runs command lines in another process, which a debugger halts before each change to a file. */
final class TracedProcess implements AutoCloseable {
    private static final Map<String, List<String>> CHANGES = Map.of(
            "java.nio.file.Files", List.of("move", "delete", "deleteIfExists", "createFile"),
            "sun.nio.ch.FileChannelImpl", List.of("write", "truncate", "force"));

    /** Limits on a command that hangs, or that writes without end. */
    private static final int PATIENCE_MILLIS = 30_000;

    private static final int MOST_CHANGES = 500;

    /** Called while the process stands still, with its files as a kill would leave them. */
    interface Hook {
        /** Whether the change, which is counted from 0, is to fail. */
        boolean fails(int change) throws IOException;
    }

    private final Process process;
    private final VirtualMachine machine;

    TracedProcess() throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().endsWith("SocketListen"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("port").setValue("0");
        arguments.get("timeout").setValue(Integer.toString(PATIENCE_MILLIS));
        String address = connector.startListening(arguments);
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-agentlib:jdwp=transport=dt_socket,suspend=n,address=127.0.0.1"
                                + address.substring(address.lastIndexOf(':')),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            machine = connector.accept(arguments);
            CompletableFuture.supplyAsync(process.inputReader().lines()::findFirst)
                    .get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            CHANGES.forEach(this::haltAt);
            haltAt(Child.class.getName(), List.of("ended"));
        } catch (Exception failure) {
            close();
            throw failure;
        } finally {
            connector.stopListening(arguments);
        }
    }

    /** An {@code @} stands for the folder. */
    ExitCode run(String line, Path folder, Hook hook) throws Exception {
        Future<?> watchdog = CompletableFuture.runAsync(
                this::close, CompletableFuture.delayedExecutor(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
        try {
            process.getOutputStream()
                    .write((line.replace("@", folder.toString()) + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
            return follow(hook);
        } catch (Exception | AssertionError failure) {
            // It may be halted in the middle of the command.
            close();
            throw failure;
        } finally {
            watchdog.cancel(false);
        }
    }

    private ExitCode follow(Hook hook) throws Exception {
        for (int change = 0; change < MOST_CHANGES; ) {
            EventSet events = machine.eventQueue().remove();
            for (Event event : events) {
                if (!(event instanceof BreakpointEvent halt)) {
                    continue;
                }
                if (halt.location().method().name().equals("ended")) {
                    int code = ((IntegerValue)
                                    halt.thread().frame(0).getArgumentValues().get(0))
                            .value();
                    events.resume();
                    return ExitCode.values()[code];
                }
                if (hook.fails(change++)) {
                    throwIn(halt.thread());
                }
            }
            events.resume();
        }
        throw new AssertionError("the command writes without end");
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    private void haltAt(String type, List<String> methods) {
        for (Method method : machine.classesByName(type).get(0).methods()) {
            if (methods.contains(method.name()) && !method.isBridge()) {
                machine.eventRequestManager()
                        .createBreakpointRequest(method.location())
                        .enable();
            }
        }
    }

    /** Calling a constructor in the halted process could deadlock, so it keeps an exception ready. */
    private void throwIn(ThreadReference thread) throws Exception {
        ReferenceType child = machine.classesByName(Child.class.getName()).get(0);
        thread.stop((ObjectReference) child.getValue(child.fieldByName("failure")));
    }

    /** The other process, which reads a command from each line, and so ends when the tests' process does. */
    static final class Child {
        private static IOException failure;

        private Child() {}

        public static void main(String[] unused) throws IOException, ClassNotFoundException {
            for (String type : CHANGES.keySet()) {
                Class.forName(type);
            }
            System.out.println();
            PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
            Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, new Interrupt());
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(line -> {
                        failure = new IOException("the disk has failed");
                        ended(Main.execute(List.of(line.split(" ")), terminal).ordinal());
                    });
        }

        /** An exception from the debugger also interrupts its thread. */
        private static void ended(int code) {
            Thread.interrupted();
        }
    }
}
