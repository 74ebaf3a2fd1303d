package qualify

// RunWith lets tests plant faults between rendering and checking.
var RunWith = run

// Exceptions lists every exception, used or not.
var Exceptions = exceptions
