"""What pages share: the shell, the live panel, figures and theme."""
