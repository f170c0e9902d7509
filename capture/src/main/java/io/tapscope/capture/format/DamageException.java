package io.tapscope.capture.format;

/** The bytes at the reader's position are not a record that can be read. */
public final class DamageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DamageException(String cause) {
        super(cause);
    }

    static DamageException unknownLinkType(int number) {
        return new DamageException("link type " + number + " is not supported; the supported ones are Ethernet,"
                + " Linux SLL and SLL2, NULL, LOOP, raw IP, PPP, Cisco HDLC, 802.11 and radiotap");
    }

    static DamageException oversizePacket(int capturedLength) {
        return new DamageException("damaged: a packet claims " + Integer.toUnsignedString(capturedLength)
                + " captured bytes, and the limit is " + RecordReader.MAX_PACKET_BYTES);
    }
}
