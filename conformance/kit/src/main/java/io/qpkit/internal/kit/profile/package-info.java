/** Holds results against a driver profile or an earlier report, records a profile, and compares two. It reads results and runs nothing. */
@NullMarked
package io.qpkit.internal.kit.profile;

import org.jspecify.annotations.NullMarked;
