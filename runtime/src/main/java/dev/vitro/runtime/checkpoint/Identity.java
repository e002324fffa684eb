package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Source;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Which run a checkpoint is of.
 *
 * @param program the file's name, for messages
 * @param parameters the text given for each parameter that was set
 */
public record Identity(String program, String fingerprint, long seed, Map<String, String> parameters) {
    /** The SHA-256 of a program's text and of what it links. */
    public static String fingerprintOf(List<Source> sources) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (Source source : sources) {
                digest.update((source.text() + '\0').getBytes(StandardCharsets.UTF_8));
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }
}
