"""What surrounds every lesson: its declaration, the navigation, the toolbar and the exercises."""
