/**
 * How real drivers differ from the reference, as subclasses of the transport's policies. Each override names the
 * function of the driver that it was read from. The transport does not use this package.
 */
@NullMarked
package io.qpkit.softroce.internal.driver;

import org.jspecify.annotations.NullMarked;
