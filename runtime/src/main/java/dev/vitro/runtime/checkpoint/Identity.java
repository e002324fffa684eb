package dev.vitro.runtime.checkpoint;

import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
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
        MessageDigest digest = sha256();
        for (Source source : sources) {
            digest.update((source.text() + '\0').getBytes(StandardCharsets.UTF_8));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** The SHA-256 of a file. */
    public static String fingerprintOf(Path file) {
        MessageDigest digest = sha256();
        try {
            Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** The SHA-256 of some bytes. */
    public static String fingerprintOf(ByteBuffer bytes) {
        MessageDigest digest = sha256();
        digest.update(bytes);
        return HexFormat.of().formatHex(digest.digest());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }
}
