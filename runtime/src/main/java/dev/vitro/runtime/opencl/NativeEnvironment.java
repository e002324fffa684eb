package dev.vitro.runtime.opencl;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/** The environment that native libraries read when they are loaded. Java's own copy does not change. */
public final class NativeEnvironment {
    private NativeEnvironment() {}

    public static void set(String name, String value) {
        if (Platform.isWindows()) {
            call("_putenv", name + "=" + value);
        } else {
            call("setenv", name, value, 1);
        }
    }

    /** Leaves a value that the user has set. */
    public static void setDefault(String name, String value) {
        if (System.getenv(name) == null) {
            set(name, value);
        }
    }

    /** Calls a function of the C library that returns an int. */
    public static int call(String function, Object... arguments) {
        NativeLibrary library =
                Platform.isWindows() ? NativeLibrary.getInstance(Platform.C_LIBRARY_NAME) : NativeLibrary.getProcess();
        return library.getFunction(function).invokeInt(arguments);
    }
}
