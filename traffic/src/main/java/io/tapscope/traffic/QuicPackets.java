package io.tapscope.traffic;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.KDF;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Seals the Initial packets of one side of a QUIC connection. */
public final class QuicPackets {
    public static final long VERSION_2 = 0x6b33_43cfL;
    public static final long DRAFT_29 = 0xff00_001dL;

    private static final int TAG_BYTES = 16;

    private final long version;
    private final boolean isClient;
    private final long clientId;
    private final long serverId;
    /** The destination that the client makes up. */
    private final long firstId;

    private int number;

    public QuicPackets(long version, boolean isClient) {
        this.version = version;
        this.isClient = isClient;
        clientId = version << 32 | 1;
        serverId = clientId + 1;
        firstId = clientId + 2;
    }

    /** A packet with these bytes of the side's handshake. */
    public byte[] initial(byte[] handshake, int from, int to) {
        return seal(new Wire()
                .u8(6)
                .u16(0x4000 | from, 0x4000 | (to - from))
                .bytes(Arrays.copyOfRange(handshake, from, to))
                .toBytes());
    }

    /** A packet with these frames, and padding after them. */
    public byte[] seal(byte[] content) {
        byte[] frames = Arrays.copyOf(content, Math.clamp(content.length, 1200, 16_000));
        byte[] header = new Wire()
                .u8(version == VERSION_2 ? 0xd0 : 0xc0)
                .u32(version)
                .u8(8)
                .number(8, isClient ? firstId : clientId)
                .u8(8)
                .number(8, isClient ? clientId : serverId)
                .u8(0)
                .u16(0x4000 | (1 + frames.length + TAG_BYTES))
                .u8(number)
                .toBytes();
        try {
            byte[] nonce = key("iv", 12);
            nonce[11] ^= (byte) number++;
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(key("key", 16), "AES"),
                    new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce));
            cipher.updateAAD(header);
            byte[] sealed = cipher.doFinal(frames);
            // The first block of a counter's stream is the counter, enciphered.
            Cipher block = Cipher.getInstance("AES/CTR/NoPadding");
            block.init(
                    Cipher.ENCRYPT_MODE, new SecretKeySpec(key("hp", 16), "AES"), new IvParameterSpec(sealed, 3, 16));
            byte[] mask = block.doFinal(new byte[2]);
            header[0] ^= (byte) (mask[0] & 0x0f);
            header[header.length - 1] ^= mask[1];
            return new Wire().bytes(header).bytes(sealed).toBytes();
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private byte[] key(String label, int length) throws GeneralSecurityException {
        String salt = version == VERSION_2
                ? "0dede3def700a6db819381be6e269dcbf9bd2ed9"
                : version == DRAFT_29
                        ? "afbfec289993d24c9e9786f19c6111e04390a899"
                        : "38762cf7f55934b34d179ae6a4c80cadccbb7f0a";
        KDF hkdf = KDF.getInstance("HKDF-SHA256");
        SecretKey secret = hkdf.deriveKey(
                "Generic",
                HKDFParameterSpec.ofExtract()
                        .addSalt(HexFormat.of().parseHex(salt))
                        .addIKM(new Wire().number(8, firstId).toBytes())
                        .thenExpand(info(isClient ? "client in" : "server in", 32), 32));
        return hkdf.deriveData(HKDFParameterSpec.expandOnly(
                secret, info((version == VERSION_2 ? "quicv2 " : "quic ") + label, length), length));
    }

    private static byte[] info(String label, int length) {
        return new Wire()
                .u16(length)
                .sized(1, new Wire().text("tls13 " + label))
                .u8(0)
                .toBytes();
    }
}
