package io.tapscope.protocols.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Opens one side's Initial packets, whose keys anyone can derive; see RFC 9001, section 5, and RFC 9369. */
final class InitialKeys {
    private static final long VERSION_2 = 0x6b33_43cfL;
    private static final int SAMPLE_BYTES = 16;
    private static final int TAG_BITS = 128;

    private final SecretKeySpec key;
    private final SecretKeySpec headerKey;
    private final byte[] vector;

    /** The ciphers of one thread, which take long to look up. */
    record Ciphers(Mac hash, Cipher block, Cipher sealed) {
        @SuppressWarnings("InsecureCryptoUsage") // Header protection is defined as one block of AES.
        static Ciphers create() {
            try {
                return new Ciphers(
                        Mac.getInstance("HmacSHA256"),
                        Cipher.getInstance("AES/ECB/NoPadding"),
                        Cipher.getInstance("AES/GCM/NoPadding"));
            } catch (GeneralSecurityException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }

    /** The keys follow from the destination ID that the client first chose. */
    InitialKeys(Ciphers ciphers, long version, byte[] firstId, boolean ofClient) throws GeneralSecurityException {
        byte[] shared = sign(ciphers.hash, HexFormat.of().parseHex(requireNonNull(saltOf(version))), firstId);
        byte[] secret = expand(ciphers.hash, shared, ofClient ? "client in" : "server in", 32);
        String prefix = version == VERSION_2 ? "quicv2 " : "quic ";
        key = new SecretKeySpec(expand(ciphers.hash, secret, prefix + "key", 16), "AES");
        headerKey = new SecretKeySpec(expand(ciphers.hash, secret, prefix + "hp", 16), "AES");
        vector = expand(ciphers.hash, secret, prefix + "iv", 12);
    }

    /** Whether a packet with this first byte is an Initial of a known version. */
    static boolean isInitial(int first, long version) {
        return first >= 0x80 && saltOf(version) != null && (first >> 4 & 3) == (version == VERSION_2 ? 1 : 0);
    }

    /** The frames of a packet whose number starts at an offset; null if these are not its keys. */
    @Nullable
    Cursor open(Ciphers ciphers, byte[] packet, int numberOffset) throws GeneralSecurityException {
        MalformedException.unless(packet.length >= numberOffset + 4 + SAMPLE_BYTES, "cut short");
        ciphers.block.init(Cipher.ENCRYPT_MODE, headerKey);
        byte[] mask = ciphers.block.doFinal(packet, numberOffset + 4, SAMPLE_BYTES);
        int first = packet[0] ^ (mask[0] & 0x0f);
        byte[] header = Arrays.copyOf(packet, numberOffset + (first & 3) + 1);
        header[0] = (byte) first;
        byte[] nonce = vector.clone();
        for (int i = numberOffset; i < header.length; i++) {
            header[i] ^= mask[1 + i - numberOffset];
            nonce[nonce.length - header.length + i] ^= header[i];
        }
        ciphers.sealed.init(Cipher.DECRYPT_MODE, key, new GCMParameterSpec(TAG_BITS, nonce));
        ciphers.sealed.updateAAD(header);
        try {
            return Cursor.of(ciphers.sealed.doFinal(packet, header.length, packet.length - header.length));
        } catch (AEADBadTagException otherKeys) {
            return null;
        }
    }

    private static @Nullable String saltOf(long version) {
        return version == 1
                ? "38762cf7f55934b34d179ae6a4c80cadccbb7f0a"
                : version == VERSION_2
                        ? "0dede3def700a6db819381be6e269dcbf9bd2ed9"
                        : version >= 0xff00_001dL && version <= 0xff00_0020L
                                ? "afbfec289993d24c9e9786f19c6111e04390a899"
                                : null;
    }

    /** TLS's HKDF-Expand-Label, for up to one block. */
    private static byte[] expand(Mac hash, byte[] secret, String label, int length) throws GeneralSecurityException {
        byte[] info =
                ("\0" + (char) length + (char) (6 + label.length()) + "tls13 " + label + "\0\1").getBytes(ISO_8859_1);
        return Arrays.copyOf(sign(hash, secret, info), length);
    }

    private static byte[] sign(Mac hash, byte[] secret, byte[] message) throws GeneralSecurityException {
        hash.init(new SecretKeySpec(secret, hash.getAlgorithm()));
        return hash.doFinal(message);
    }
}
