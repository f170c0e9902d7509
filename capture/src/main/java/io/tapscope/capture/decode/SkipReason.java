package io.tapscope.capture.decode;

/** Why a frame is in no IP stream. */
public enum SkipReason {
    NOT_IP("not_ip", "not IP"),
    CUT_SHORT("cut_before_ip", "cut off before IP"),
    MALFORMED_IP("malformed_ip", "with a malformed IP header");

    private final String key;
    private final String phrase;

    SkipReason(String key, String phrase) {
        this.key = key;
        this.phrase = phrase;
    }

    /** The name in statistics. */
    public String key() {
        return key;
    }

    /** What follows a count in a sentence. */
    public String phrase() {
        return phrase;
    }
}
