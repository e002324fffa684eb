package dev.vitro.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures the OpenCL that demanding programs get for real devices, as those devices' compilers would. */
class DeviceLimitsTest {
    private static final String VOLUME =
            "grid X:256:left<.>right:cyclic, Y:256:up<.>down:cyclic, Z:256:in_<.>out:cyclic;";
    private static final String PLANE = "grid X:4096:left<.>right:cyclic, Y:4096:up<.>down:cyclic;";

    private static final List<String> CAOS = List.of(
            PLANE + "cell { bool b; } init { with (0.3) b = true; }"
                    + "behaviour { int n = 0; foreach (dir d in moore(2) | b[d]) n++; b = n == 7; }",
            VOLUME + "cell { double u; double v; } init { u = X; }"
                    + "behaviour { u = u[left] + v[up] + u[out]; v = v[right] + u[down] + v[in_]; }",
            "const double table[] = [" + repeat(20_000, "%d", ", ") + "];" + PLANE
                    + "cell { int n; double u; } init { n = X; } behaviour { n = (n[left] + 1) % 20000; u = u[up] + table[n]; }",
            VOLUME + "cell { int n; }" + repeat(16, "agent k%1$d { int e%1$d; }", "")
                    + "init { with (0.001) {" + repeat(16, "spawn k%d;", "") + "} }"
                    + repeat(16, "behaviour k%1$d { e%1$d = count(k%1$d); claim left; }", "")
                    + "behaviour { n = " + repeat(16, "count(k%d)", "+") + "; }");

    private static final String GAMMA =
            "@init r0[1..100000]\n" + repeat(100, "when r%1$d[X] r%1$d[Y] then s%1$d[X + Y]", "\n");

    private static final Map<String, Integer> BYTES =
            Map.of("char", 1, "short", 2, "int", 4, "float", 4, "long", 8, "double", 8);

    private static final String TYPE = "u?(char|short|int|float|long|double)(\\d*)";

    @ParameterizedTest
    @ValueSource(
            strings = {"h100", "rx7900", "radeon780m", "uhd630", "iris-xe", "core-i7", "m1", "mac-cpu", "gtx1650-d3d"})
    void kernelsStayWithinTheDevicesLimits(String key) {
        Placement.Devices placement = new Placement.Devices(Machines.of(key).devices(), Optional.empty());
        DeviceInfo device = placement.devices().get(0).info();
        for (String program : CAOS) {
            Source source = new Source("p.caos", device.hasDouble() ? program : program.replace("double", "float"));
            Compilation compilation = new Compilation(
                    Setup.of(Caos.check(source, List.of()).program(), Overrides.NONE),
                    InitialState.FROM_INITS,
                    new Compilation.Options(false, Optional.empty()));
            assertThat(compilation.obstacle(device)).isEmpty();
            assertFits(compilation.emit(placement, Compilation.Stage.OPENCL), device);
        }
        PreparedRun run = new PreparedRun(
                Gamma.check(new Source("p.gamma", GAMMA), true).program(), input -> {}, 0, Communicator.ALONE);
        assertFits(Engines.emit(run, placement, false), device);
    }

    private static void assertFits(String source, DeviceInfo device) {
        assertThat(sum(source, "constant " + TYPE + " \\w+\\[(\\d+)]", DeviceLimitsTest::arrayBytes))
                .as("constant memory")
                .isLessThanOrEqualTo(device.constantMemory());
        assertThat(matches(source, "reqd_work_group_size\\((\\d+)"))
                .allSatisfy(
                        size -> assertThat(Integer.parseInt(size.group(1))).isLessThanOrEqualTo(device.largestGroup()));
        List<MatchResult> kernels = matches(source, "(?ms)^kernel void (\\w+)\\((.*?)\\) \\{$(.*?)^}");
        assertThat(kernels).isNotEmpty();
        for (MatchResult kernel : kernels) {
            assertThat(sum(kernel.group(3), "local " + TYPE + " \\w+\\[(\\d+)]", DeviceLimitsTest::arrayBytes))
                    .as("local memory of " + kernel.group(1))
                    .isLessThanOrEqualTo(device.localMemory());
            assertThat(sum(
                            kernel.group(2),
                            "[^,]+",
                            parameter -> parameterBytes(parameter.group().strip(), source)))
                    .as("arguments of " + kernel.group(1))
                    .isLessThanOrEqualTo(device.parameterBytes());
        }
    }

    /** The members of a struct, or else a pointer or a number, which has at most eight bytes. */
    private static long parameterBytes(String parameter, String source) {
        return matches(source, "typedef struct \\{([^}]*)} (\\w+);").stream()
                .filter(struct -> parameter.startsWith(struct.group(2) + " "))
                .mapToLong(struct -> sum(struct.group(1), TYPE + " \\w+;", member -> BYTES.get(member.group(1))))
                .findFirst()
                .orElse(Long.BYTES);
    }

    private static long arrayBytes(MatchResult array) {
        int lanes = array.group(2).isEmpty() ? 1 : Integer.parseInt(array.group(2));
        return BYTES.get(array.group(1)) * lanes * Long.parseLong(array.group(3));
    }

    private static long sum(String text, String pattern, ToLongFunction<MatchResult> bytes) {
        return matches(text, pattern).stream().mapToLong(bytes).sum();
    }

    private static List<MatchResult> matches(String text, String pattern) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }

    private static String repeat(int times, String format, String separator) {
        return IntStream.range(0, times).mapToObj(format::formatted).collect(Collectors.joining(separator));
    }
}
