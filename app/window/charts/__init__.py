"""The drawings behind the Timeline and Coverage tabs: a lane for each camera, along one time axis."""
