/** The rules as code: a package for each family, and a method for each rule. This package has what all calls share. */
@NullMarked
package io.qpkit.model.internal.rules;

import org.jspecify.annotations.NullMarked;
