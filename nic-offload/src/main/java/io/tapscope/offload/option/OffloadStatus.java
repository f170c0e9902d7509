package io.tapscope.offload.option;

import org.jspecify.annotations.Nullable;

/**
 * What offload does at the moment.
 *
 * @param mode never {@link Offload#AUTO}
 * @param placement what runs where and why, as {@code explain} shows it
 * @param card null unless it is simulated
 */
public record OffloadStatus(
        Offload mode, String placement, @Nullable CardReport card) {
    public static final OffloadStatus NONE = new OffloadStatus(Offload.NONE, "", null);
}
