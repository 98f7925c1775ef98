export const MAKEFILE = /(^|\/)(GNUm|M|m)akefile$/;
