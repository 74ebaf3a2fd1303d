package release

// MultiArchitecture is the first minor for whose release upstream builds both programs as multi-architecture images.
const MultiArchitecture Minor = 24
