package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The two secrets of a state directory. Each is made if its file is missing, and the owner may write another there. */
final class Tokens {
    static final String FULL = "token";
    static final String READ_ONLY = "token-read-only";

    private static final int RANDOM_BYTES = 24;

    private final byte[] full;
    private final byte[] readOnly;

    Tokens(Path state) throws IOException {
        full = load(state.resolve(FULL));
        readOnly = load(state.resolve(READ_ONLY));
        if (Arrays.equals(full, readOnly)) {
            throw new IOException(state.resolve(READ_ONLY) + " has the full token; remove it, and a new one is made");
        }
    }

    /**
     * Refuses a request whose header has neither, or the read-only one if it {@code changes} anything.
     *
     * @return whether it has the full one
     */
    boolean check(@Nullable String authorization, boolean changes) {
        String[] words = Objects.requireNonNullElse(authorization, "").split(" +", 2);
        byte[] given = (words.length == 2 && words[0].equalsIgnoreCase("Bearer") ? words[1] : "").getBytes(UTF_8);
        if (MessageDigest.isEqual(given, full)) {
            return true;
        }
        if (!MessageDigest.isEqual(given, readOnly)) {
            throw new Refusal(
                    HTTP_UNAUTHORIZED,
                    "send 'Authorization: Bearer TOKEN', with a token from the server's state directory");
        }
        if (changes) {
            throw new Refusal(HTTP_FORBIDDEN, "this token is read-only; use the one in the file '" + FULL + "'");
        }
        return false;
    }

    private static byte[] load(Path file) throws IOException {
        if (Files.notExists(file)) {
            byte[] secret = new byte[RANDOM_BYTES];
            new SecureRandom().nextBytes(secret);
            // Only the owner can read a temporary file.
            Path next = Files.createTempFile(requireNonNull(file.getParent()), ".", "");
            Files.move(Files.writeString(next, HexFormat.of().formatHex(secret) + "\n"), file);
        }
        String token = new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .strip();
        if (!token.matches("[!-~]{20,}")) {
            throw new IOException(
                    file + " must have one word of at least 20 ASCII characters; remove it, and a new token is made");
        }
        return token.getBytes(UTF_8);
    }
}
